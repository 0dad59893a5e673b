# Like dev, with no network but the sandbox's own loopback, whatever is listed or granted.
extends: dev
egress: none
