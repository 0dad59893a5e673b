# Like dev, but nothing of the person's can be changed. The private /tmp and home folder stay writable.
extends: dev
workspace: read
