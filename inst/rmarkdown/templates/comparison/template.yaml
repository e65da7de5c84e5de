name: Performance comparison
description: What a change to your cluster cost, in a report that you can edit.
create_dir: false
