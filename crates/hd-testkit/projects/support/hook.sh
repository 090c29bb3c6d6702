#!/bin/sh
# Lets a test hold up, or fail, the step that calls this.
hook="$HD_SAMPLE_DIR/hooks/$1"
[ -z "$HD_SAMPLE_DIR" ] || [ ! -e "$hook" ] || exec sh "$hook"
