# shellcheck shell=bash
# Finds or makes the build of the present sources. Sourced, with $scripts and $java set.
#
# A build is a directory, target/builds/<checksum of all that went into it>:
#
#   lib/         copies of all jars, so that Maven never rewrites one under a running node
#   native/      native libraries, which each JVM would otherwise unpack, and leak on kill -9
#   classes.jsa  the JVM's archive of the classes that commands and nodes load, ready to be mapped
#   ready        written last; from then on nothing in the directory changes

root=${scripts%/*}

# Sets $build. Contents decide, not file times, which copies and wrong clocks make unreliable. The
# archive is only valid for one path and one JVM, so they count too.
find_or_make_build() {
  local checksum
  checksum=$(
    cd "$root" && {
      echo "$root"
      [[ -e $java ]] && readlink -f "$java" && cksum <"$java"
      find pom.xml scripts/lib/build.sh {proto,coordinator/*,node/*}/{pom.xml,src/main} -type f \
        -exec cksum {} + 2>/dev/null || true # A module need not have sources.
    } | LC_ALL=C sort | cksum
  )
  build=$root/target/builds/${checksum%% *}
  if [[ ! -e $build/ready ]]; then
    # Standard input and output belong to the command.
    (make_build) </dev/null >&2
  fi
}

make_build() {
  cd "$root"
  mkdir -p target/builds
  exec 9>target/builds/.lock
  if command -v flock >/dev/null && ! flock --nonblock 9; then
    echo "Waiting for another build of Ringstore..."
    flock 9
  fi
  [[ ! -e $build/ready ]] || return 0
  if ! command -v mvn >/dev/null; then
    echo "error: Ringstore needs building, and Maven (mvn) is not on the PATH"
    exit 1
  fi
  local version
  version=$("$java" -XshowSettings:properties -version 2>&1 | sed -n 's/.*java.specification.version = //p')
  if [[ $version ]] && ((${version%%.*} < 17)); then
    echo "error: $java is Java $version; install JDK 17 or later, and put it on the PATH or in JAVA_HOME"
    exit 1
  fi
  echo "Building Ringstore (once for each change to its sources)..."
  if ! MAVEN_OPTS="${MAVEN_OPTS-} -Djansi.noreset=true" mvn -B -q -Dquick -Dmaven.test.skip package; then
    echo "error: the build failed; Maven's messages are above"
    exit 1
  fi
  remove_unused_builds
  copy_jars
  unpack_native_libraries
  archive_classes 9>&- || echo "warning: starts will be slower, with no class archive; see $build/archive.log"
  touch "$build/ready"
}

# Keeps the newest, which a command may be just about to run, and any that a process names.
remove_unused_builds() {
  local old newest='' running
  rm -rf "$build"
  running=$(ps -A -ww -o args=) || return 0
  for old in target/builds/*/; do
    if [[ -z $newest || $old -nt $newest ]]; then newest=$old; fi
  done
  for old in target/builds/*/; do
    if [[ $old != "$newest" && $running != *"$old"* ]]; then rm -rf "$old"; fi
  done
}

copy_jars() {
  local jars
  IFS=: read -ra jars <<<"$(<node/cli/target/runtime.classpath)"
  mkdir -p "$build/lib"
  cp node/cli/target/ringstore-cli.jar "${jars[@]}" "$build/lib"
}

# A JVM that finds none here for its platform unpacks its own.
unpack_native_libraries() (
  local jar rocksdb arch
  jar=$(dirname "$(readlink -f "$java")")/jar
  case $(uname -sm) in
    'Linux x86_64') rocksdb=linux64 arch=x86_64 ;;
    'Linux aarch64') rocksdb=linux-aarch64 arch=aarch_64 ;;
    *) return 0 ;;
  esac
  [[ -x $jar ]] || return 0
  mkdir "$build/native" && cd "$build/native"
  "$jar" xf ../lib/rocksdbjni-*.jar "librocksdbjni-$rocksdb.so"
  "$jar" xf ../lib/netty-transport-native-epoll-*-linux-"$arch".jar META-INF/native
  mv META-INF/native/* . && rm -r META-INF
)

# Runs the demo once, with every JVM listing the classes that it loads.
archive_classes() (
  cd "$build"
  export LC_ALL=C.UTF-8 CLASSPATH="$build/lib/*"
  local variable list=-XX:DumpLoadedClassList=%p.classes
  for variable in "${!RINGSTORE_@}"; do unset "$variable"; done
  trap 'rm -f ./*.classes' EXIT
  {
    RINGSTORE_JAVA_OPTS=$list "$java" "$list" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
      -Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider \
      "-Dringstore.scripts=$scripts" io.ringstore.cli.Main demo &&
      # Later JDKs number the classes of each list, which would clash.
      sed 's/ id: .*//' ./*.classes | awk '!seen[$0]++' >all &&
      mv all all.classes &&
      "$java" -Xshare:dump -XX:SharedClassListFile=all.classes -XX:SharedArchiveFile=classes.jsa
  } >archive.log 2>&1
)
