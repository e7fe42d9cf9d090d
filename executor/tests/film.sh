#!/usr/bin/env bash
# Records docs/playground.gif. It needs xvfb-run, ffmpeg and gifsicle.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Seconds of the pilot's play. A change to the course or to the route moves them.
shots=(0-2.5 4.2-6.3 11.8-19.6 62.8-65.6 71.3-75.1)
ticks_per_frame=5
most_bytes=4000000

frames=$(mktemp -d)
trap 'rm -rf "$frames"' EXIT
xvfb-run --auto-servernum --server-args "-screen 0 640x360x24 -dpi 96 -fbdir $frames" \
  cargo test --workspace --test film -- "$frames" $ticks_per_frame "${shots[@]}"
ffmpeg -loglevel error -framerate 60/$ticks_per_frame -pattern_type glob -i "$frames/*.xwd" \
  -vf 'scale=560:-1:flags=area,split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=none' "$frames/large.gif"
gifsicle -O3 --lossy=60 "$frames/large.gif" -o "$frames/small.gif"

bytes=$(wc -c <"$frames/small.gif")
if [ "$bytes" -gt $most_bytes ]; then
  echo "The animation has $bytes bytes, and may have $most_bytes. Shorten the shots." >&2
  exit 1
fi
mv "$frames/small.gif" docs/playground.gif
