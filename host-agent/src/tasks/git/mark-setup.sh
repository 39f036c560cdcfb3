# shellcheck shell=sh
# The checkout left the index as the workspace was before `setup` ran.
before=$(git write-tree)
stage_files
git diff-index --cached "$before" >>/store/by-setup
