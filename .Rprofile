# R reads only one profile, so pass on to the user's own.
if (file.exists("~/.Rprofile") && getwd() != normalizePath("~")) {
  source("~/.Rprofile")
}
source("tools/library.R", local = new.env())
