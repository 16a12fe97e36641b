# shellcheck shell=bash
# What a checkout and a release both do with builds. Sourced by installation.sh.
#
# A build is a directory, named by a checksum of all that went into it:
#
#   lib/         in a checkout: copies of all jars, so that Maven never rewrites one under a node
#   native/      native libraries, which each JVM would otherwise unpack, and leak on kill -9
#   classes.jsa  the JVM's archive of the classes that commands and nodes load, ready to be mapped
#   ready        written last; from then on nothing in the directory changes

# Prints the name of the build of these files. Contents decide, not file times, which copies and
# wrong clocks make unreliable. The archive is only valid for one path and one JVM, so they count.
build_name() {
  local checksum
  checksum=$(
    {
      echo "$root $jvm $jvm_release"
      find "$@" -type f -exec cksum {} + 2>/dev/null || true # A module need not have sources.
    } | LC_ALL=C sort | cksum
  )
  echo "${checksum%% *}"
}

# The archive is only valid for one order of the jars, and Java's own wildcard promises none.
use_jars_in() {
  local IFS=: jars=("$1"/*.jar)
  export CLASSPATH="${jars[*]}"
}

# Makes $build unless it is ready. The function $1 fills it with all but the class archive.
make_build() {
  [[ ! -e $build/ready ]] || return 0
  # Standard input and output belong to the command.
  (
    mkdir -p "${build%/*}"
    exec 9>"${build%/*}/.lock"
    if command -v flock >/dev/null && ! flock --nonblock 9; then
      echo "Waiting for another build of Ringstore..."
      flock 9
    fi
    [[ ! -e $build/ready ]] || exit 0
    rm -rf "$build"
    "$1"
    archive_classes 9>&- ||
      echo "warning: starts will be slower, with no class archive; see $build/archive.log"
    remove_unused_builds
    touch "$build/ready"
  ) </dev/null >&2
}

# Keeps the newest, which a command may be just about to run, and any that a process names.
remove_unused_builds() {
  local old newest='' others=() running
  running=$(ps -A -ww -o args= 2>/dev/null) || return 0
  for old in "${build%/*}"/*/; do
    # Builds are named by numbers. Anything else is the user's.
    [[ $old != "$build/" && $old =~ /[0-9]+/$ ]] || continue
    others+=("$old")
    if [[ -z $newest || $old -nt $newest ]]; then newest=$old; fi
  done
  for old in ${others[@]+"${others[@]}"}; do
    if [[ $old != "$newest" && $running != *"$old"* ]]; then rm -rf "$old"; fi
  done
}

# Runs the demo once, with every JVM listing the classes that it loads.
archive_classes() (
  cd "$build"
  local variable list=-XX:DumpLoadedClassList=%p.classes
  for variable in "${!RINGSTORE_@}"; do unset "$variable"; done
  trap 'rm -f ./*.classes' EXIT
  {
    RINGSTORE_JAVA_OPTS=$list "$java" "$list" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
      -Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider \
      "-Dringstore.scripts=$scripts" "-Dringstore.build=$build" "-Djava.library.path=$build/native" \
      io.ringstore.cli.Main demo &&
      # Later JDKs number the classes of each list, which would clash.
      sed 's/ id: .*//' ./*.classes | awk '!seen[$0]++' >all &&
      mv all all.classes &&
      "$java" ${JAVA_ACCESS_FLAG:+"$JAVA_ACCESS_FLAG"} -Xshare:dump \
        -XX:SharedClassListFile=all.classes -XX:SharedArchiveFile=classes.jsa
  } >archive.log 2>&1
)
