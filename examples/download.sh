# shellcheck shell=bash

# has_sum FILE MD5: whether the file, unzipped if it is gzipped, has this sum.
has_sum() { [[ -f $1 && $(gzip -cdf "$1" 2>/dev/null | md5sum) == "$2 "* ]]; }

# download URL SUMS FOLDER: for each line "MD5 NAME" of SUMS, fetches URL/NAME.gz unless FOLDER
# has it. A file takes its name only once its sum is right.
download() {
  local url=$1 sums=$2 folder=$3 sum name part names
  names=$(cut -d" " -f2- "$sums")
  mkdir -p "$folder"
  while read -r sum name <&3; do
    if [[ -e $folder/$name ]]; then
      has_sum "$folder/$name" "$sum" || fail "$folder/$name has the wrong MD5 sum: remove it."
    elif ! has_sum "$folder/$name.gz" "$sum"; then
      command -v curl >/dev/null || need curl ca-certificates
      say "Downloading $url/$name.gz"
      part=$folder/$name.$$.part
      if ! curl -fsSL --connect-timeout 20 --speed-time 60 -o "$part" "$url/$name.gz"; then
        rm -f "$part"
        fail "The download failed. Put these files, gzipped or not, in $folder:
$names"
      fi
      if ! has_sum "$part" "$sum"; then
        rm -f "$part"
        fail "$url/$name.gz has the wrong MD5 sum, so it was not kept."
      fi
      mv "$part" "$folder/$name.gz"
    fi
  done 3<"$sums"
}
