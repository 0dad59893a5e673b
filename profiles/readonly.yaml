# Like dev, but nothing of yours can be changed. The private /tmp and home folder stay writable.
extends: dev
workspace: read
