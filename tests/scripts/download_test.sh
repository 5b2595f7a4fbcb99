#!/usr/bin/env bash
# The download of a data set, from a server on this machine.
# shellcheck source=tests/scripts/common.sh
source "$1/tests/scripts/common.sh"
# shellcheck source=examples/download.sh
source "$root/examples/download.sh"

mkdir served
seq 1000 >served/images
seq 10 >served/labels
(cd served && md5sum images labels >../sums && gzip images labels)
exec 4< <(exec python3 -u -m http.server --bind 127.0.0.1 --directory served 0 2>/dev/null)
server=$!
trap 'kill $server; rm -rf "$scratch"' EXIT
read -r -t 60 _ _ _ _ _ port _ <&4
url=http://127.0.0.1:$port

prints "Downloading $url/labels.gz" download "$url" sums "my cache"
cmp served/images.gz "my cache/images.gz"

# What is there, zipped or not, needs no server; what is damaged is fetched again.
gunzip "my cache/labels.gz"
(download "$url/absent" sums "my cache")
truncate -s 20 "my cache/images.gz"
prints "Downloading $url/images.gz" download "$url" sums "my cache"
cmp served/images.gz "my cache/images.gz"

refuses "Put these files.* in empty" download "$url/absent" sums empty
seq 11 | gzip >served/labels.gz
refuses "labels.gz has the wrong MD5 sum" download "$url" sums empty
[[ $(ls empty) == images.gz ]] || fail "a bad download was kept: $(ls empty)"
