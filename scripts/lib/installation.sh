# shellcheck shell=bash
# Finds Java and the jars, in a checkout or in an unpacked release. Sourced, with $scripts set.
#
# Sets $root, $java, and $JAVA_ACCESS_FLAG, which every JVM takes unless it is empty. It defines,
# from checkout.sh or release.sh:
#
#   find_build  sets $build, the directory of native/ and classes.jsa, and exports CLASSPATH
#   prepare     the same, after making whatever is missing

fail() {
  echo "error: $1" >&2
  exit 1
}

root=${scripts%/*}
[[ $root != *:* ]] || fail "Java cannot load classes from $root, whose name has a colon; move it"

advice="install Java 17 or later, and put it on the PATH or in JAVA_HOME"
java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || fail "cannot find Java; $advice"
jvm=$(readlink -f "$java")
jvm_release=
if [[ -r ${jvm%/bin/java}/release ]]; then jvm_release=$(<"${jvm%/bin/java}/release"); fi
export JAVA_ACCESS_FLAG=
if [[ $jvm_release =~ JAVA_VERSION=\"(([0-9]+)[^\"]*) ]]; then
  ((BASH_REMATCH[2] >= 17)) || fail "$java is Java ${BASH_REMATCH[1]}; $advice"
  if ((BASH_REMATCH[2] >= 24)); then JAVA_ACCESS_FLAG=@$scripts/lib/java-access; fi
fi

# Java decodes its arguments and file names by the locale, and they are UTF-8.
export LC_ALL=C.UTF-8

# shellcheck source=builds.sh
source "$scripts/lib/builds.sh"
if [[ -e $root/lib/ringstore-cli.jar ]]; then
  # shellcheck source=release.sh
  source "$scripts/lib/release.sh"
else
  # shellcheck source=checkout.sh
  source "$scripts/lib/checkout.sh"
fi
