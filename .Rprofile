# R reads only one profile, so pass on to the user's own, which may set `repos`.
if (file.exists("~/.Rprofile") && getwd() != normalizePath("~")) {
  source("~/.Rprofile")
}
source("tools/load.R", local = new.env())
