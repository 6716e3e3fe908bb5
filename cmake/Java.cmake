# Compiles the Java that is part of the program, and puts it into a target.
#   hanrei-verify.jar   src/notations/java/tools: Verify, for users too, and the front of javac
#   patches.jar         src/notations/java/patches: the methods that replace some of the JDK's
function(hanrei_embed_java target)
  file(GLOB debian_jdks /usr/lib/jvm/java-17-openjdk-*)
  find_program(JAVAC javac HINTS ${debian_jdks} ENV JAVA_HOME PATH_SUFFIXES bin REQUIRED)
  find_program(JAR jar HINTS ${debian_jdks} ENV JAVA_HOME PATH_SUFFIXES bin REQUIRED)
  set(java "${PROJECT_SOURCE_DIR}/src/notations/java")
  set(quick -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
  set(tools_jar "${PROJECT_BINARY_DIR}/hanrei-verify.jar")
  set(tools_options --release 17 -Xlint:all)
  set(patches_jar "${PROJECT_BINARY_DIR}/patches.jar")
  set(patches_options --patch-module "java.base=${java}/patches" -Xlint:all,-auxiliaryclass,-exports,-removal)
  foreach(part IN ITEMS tools patches)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${java}/${part}/*.java")
    set(classes "${PROJECT_BINARY_DIR}/java/${part}")
    add_custom_command(
      OUTPUT "${${part}_jar}"
      COMMAND "${CMAKE_COMMAND}" -E rm -rf "${classes}"
      COMMAND "${JAVAC}" ${quick} ${${part}_options} -Werror -encoding utf-8 -proc:none -XDstringConcat=inline
              -d "${classes}" ${sources}
      COMMAND "${JAR}" ${quick} --create --no-compress --no-manifest --file "${${part}_jar}" -C "${classes}" .
      DEPENDS ${sources}
      COMMENT "Compiling notations/java/${part}"
      VERBATIM)
  endforeach()
  hanrei_embed(${target} hanrei::java::input::built_jars FOLDER notations/java PATTERNS *.jar
               GENERATED "${tools_jar}" "${patches_jar}")
endfunction()
