# shellcheck shell=bash
# A checkout runs a build of its present sources, from target/builds. Sourced by installation.sh.

find_build() {
  build=$root/target/builds/$(
    cd "$root" &&
      build_name pom.xml scripts/lib/*.sh \
        {proto,coordinator/*,node/{storage,cluster,server,cli}}/{pom.xml,src/main}
  )
  make_build compile
  use_jars_in "$build/lib"
}

prepare() {
  find_build
}

compile() {
  local jars
  cd "$root"
  command -v mvn >/dev/null || fail "Ringstore needs building, and Maven (mvn) is not on the PATH"
  echo "Building Ringstore (once for each change to its sources)..."
  MAVEN_OPTS="${MAVEN_OPTS-} -Djansi.noreset=true" \
    mvn -B -q -Dquick -Dmaven.test.skip -pl node/cli -am package ||
    fail "the build failed; Maven's messages are above"
  IFS=: read -ra jars <<<"$(<node/cli/target/runtime.classpath)"
  mkdir -p "$build/lib"
  cp node/cli/target/ringstore-cli.jar "${jars[@]}" "$build/lib"
  cp -R node/cli/target/native "$build"
  use_jars_in "$build/lib"
}
