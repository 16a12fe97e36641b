# shellcheck shell=bash
# A release runs from lib/, and writes nothing until it is prepared. Sourced by installation.sh.
#
# Its build only adds the class archive. That is code, so it is kept where nobody else can put one:
# in cache/ beside lib/, or for a user who cannot write there, in that user's own cache.

user_cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}

find_build() {
  use_jars_in "$root/lib"
  name=$(build_name "$root"/lib/ringstore-*.jar)
  if [[ -e $root/cache/$name/ready ]]; then
    build=$root/cache/$name
  elif has_user_cache && [[ -e $user_cache/ringstore/$name/ready ]]; then
    build=$user_cache/ringstore/$name
  else
    build=$root/lib
  fi
}

# Leaves $build at lib/ if there is nowhere to write.
prepare() {
  local mask=077
  find_build
  if [[ -O $root && -w $root ]]; then
    build=$root/cache/$name
    mask=022 # Nodes run as another user.
  elif [[ $build == "$root/lib" ]] && make_user_cache; then
    build=$user_cache/ringstore/$name
  else
    return 0
  fi
  (
    umask "$mask"
    make_build link_native_libraries
  )
}

has_user_cache() {
  [[ $user_cache == /* && -O $user_cache && -O $user_cache/ringstore ]]
}

make_user_cache() {
  [[ $user_cache == /* ]] && (umask 077 && mkdir -p "$user_cache/ringstore" 2>/dev/null) &&
    has_user_cache && [[ -w $user_cache/ringstore ]]
}

link_native_libraries() {
  echo "Preparing Ringstore to start faster (once for each release and Java)..."
  mkdir "$build"
  ln -s "$root/lib/native" "$build/native"
}
