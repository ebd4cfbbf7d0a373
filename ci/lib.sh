# Sourced by the scripts in this folder. Needs only a JDK and Maven.
#
#   ROOT                  the checkout
#   quieten_maven         keeps a new JDK from warning about Maven itself
#   build                 compiles if any source is newer than the last build, and sets CLASS_PATH
#   run_java ARGS...      builds, then runs java with every module and the specs' tests on the class path
#   build_libraries ARGS  compiles the libraries module with these options for Maven, and sets LIBRARIES_PATH
#   require_count NAME N  exits unless N is a whole number from 1

ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
JAVA_BIN="${JAVA_HOME:+$JAVA_HOME/bin/}"
SEPARATOR=:
[[ "$OSTYPE" != msys* && "$OSTYPE" != cygwin* ]] || SEPARATOR=';'

# From JDK 24 on, Maven's own libraries make the JVM print warnings. The tests run in other JVMs, without these flags.
quieten_maven() {
  local flags=(--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow)
  if "${JAVA_BIN}java" "${flags[@]}" -version >/dev/null 2>&1; then
    export MAVEN_OPTS="${MAVEN_OPTS:-} ${flags[*]}"
  fi
}

is_stale() {
  local stamp="$1" module
  for module in simnet runtime testkit specs ci; do
    [[ -d "$ROOT/$module/target/classes" || ! -d "$ROOT/$module/src/main" ]] || return 0
  done
  [[ ! -f "$stamp" || -n "$(find "$ROOT/pom.xml" "$ROOT"/*/pom.xml "$ROOT"/*/src -newer "$stamp" -print -quit)" ]]
}

require_count() {
  if [[ ! "$2" =~ ^[1-9][0-9]*$ ]]; then
    echo "$1 must be a whole number from 1, not $2" >&2
    exit 2
  fi
}

# Also writes each module's class path to its target/dependencies.txt.
compile() {
  local log="$ROOT/ci/target/build.log"
  if ! command -v mvn >/dev/null; then
    echo "Maven is needed to build Replicheck, but mvn is not on the PATH." >&2
    exit 1
  fi
  echo "Building..." >&2
  mkdir -p "$ROOT/ci/target"
  if ! (cd "$ROOT" && mvn -B -q "$@" test-compile \
    org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath \
    -Dmdep.outputFile=target/dependencies.txt) >"$log" 2>&1; then
    cat "$log" >&2
    exit 1
  fi
}

build() {
  local stamp="$ROOT/ci/target/built"
  if is_stale "$stamp"; then
    mkdir -p "$ROOT/ci/target"
    # Dated from the start, so that an edit made during the build is seen next time.
    touch "$stamp.next"
    compile
    mv "$stamp.next" "$stamp"
  fi
  local part
  CLASS_PATH="$ROOT/ci/target/classes"
  for part in "$ROOT"/ci/target/test-classes "$ROOT"/specs/target/{classes,test-classes} \
    "$(<"$ROOT/specs/target/dependencies.txt")" "$(<"$ROOT/ci/target/dependencies.txt")"; do
    CLASS_PATH+="$SEPARATOR$part"
  done
}

build_libraries() {
  compile -Plibraries -pl libraries -am "$@"
  LIBRARIES_PATH="$ROOT/libraries/target/test-classes$SEPARATOR$(<"$ROOT/libraries/target/dependencies.txt")"
}

run_java() {
  build
  "${JAVA_BIN}java" -cp "$CLASS_PATH" "$@"
}
