name: Performance comparison
description: A short paper on what a change to your cluster cost, from your own logs.
create_dir: false
