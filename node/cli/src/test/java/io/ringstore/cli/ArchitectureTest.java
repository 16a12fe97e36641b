package io.ringstore.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The rules between modules. This module depends on all others, so it sees them all. */
class ArchitectureTest {
  private static final String GRPC = "io.grpc..";
  private static final String PROTOBUF = "com.google.protobuf..";
  private static final String ROCKSDB = "org.rocksdb..";
  private static final String RATIS = "org.apache.ratis..";
  private static final String[] GENERATED = {"io.ringstore.v1..", "io.ringstore.peer.v1.."};

  record Layer(String name, List<String> neverImports) {
    String packages() {
      return "io.ringstore." + name + "..";
    }
  }

  /** A module uses only those before it. */
  static final List<Layer> LAYERS =
      List.of(
          new Layer("fuzz", List.of(GRPC, PROTOBUF, GENERATED[0], GENERATED[1])),
          new Layer("ring", List.of(GRPC, PROTOBUF, GENERATED[0], GENERATED[1])),
          new Layer("checker", List.of(GRPC, GENERATED[1])),
          new Layer("model", List.of(GRPC, ROCKSDB)),
          new Layer("routing", List.of(GRPC, ROCKSDB)),
          new Layer("client", List.of(ROCKSDB, RATIS)),
          new Layer("storage", List.of(GRPC)),
          new Layer("cluster", List.of(GRPC, ROCKSDB, RATIS)),
          new Layer("server", List.of()),
          new Layer("cli", List.of()));

  private static JavaClasses classes;

  @BeforeAll
  static void importClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/v1/"))
            .importPackages("io.ringstore");
  }

  @ParameterizedTest
  @FieldSource("LAYERS")
  void aModuleUsesNeitherLaterModulesNorItsForbiddenLibraries(Layer layer) {
    List<String> forbidden = new ArrayList<>(layer.neverImports());
    LAYERS.stream().skip(LAYERS.indexOf(layer) + 1).map(Layer::packages).forEach(forbidden::add);
    noClasses()
        .that()
        .resideInAPackage(layer.packages())
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(forbidden.toArray(String[]::new))
        .check(classes);
  }

  @Test
  void everyClassBelongsToAModule() {
    noClasses()
        .should()
        .resideOutsideOfPackages(LAYERS.stream().map(Layer::packages).toArray(String[]::new))
        .check(classes);
  }

  @Test
  void theCommandsPackagesFormNoCycle() {
    slices().matching("io.ringstore.cli.(*)..").should().beFreeOfCycles().check(classes);
  }

  /** The JVM says nothing of a line that a rename has left without a method. */
  @Test
  void everyLimitOnInliningOurCodeNamesAMethod() throws IOException {
    List<String> methods =
        classes.stream()
            .flatMap(each -> each.getMethods().stream())
            .map(method -> method.getOwner().getName().replace('.', '/') + "." + method.getName())
            .toList();
    List<String> patterns =
        Files.readAllLines(Path.of(System.getProperty("ringstore.scripts"), "lib", "node-inlining"))
            .stream()
            // The others are of libraries and of generated code.
            .filter(line -> line.matches("dontinline io/ringstore/[a-z].*"))
            .map(line -> line.substring("dontinline ".length()))
            .toList();

    assertThat(patterns)
        .isNotEmpty()
        .allMatch(
            pattern ->
                methods.stream()
                    .anyMatch(
                        Pattern.compile(pattern.replace(".", "\\.").replace("*", ".*"))
                            .asMatchPredicate()));
  }

  @Test
  void noStaticFieldCanBeReassigned() {
    fields().that().areStatic().should().beFinal().check(classes);
  }

  @Test
  void packagesAndClassesAreNamedByConcept() {
    noClasses()
        .should()
        .resideInAnyPackage("..util..", "..common..", "..impl..")
        .orShould()
        .haveSimpleNameEndingWith("Manager")
        .check(classes);
  }

  @Test
  void everyPackageIsNullMarked() {
    Stream<String> unmarked =
        classes.stream()
            .map(JavaClass::getPackage)
            .filter(each -> !each.isAnnotatedWith("org.jspecify.annotations.NullMarked"))
            .map(each -> each.getName())
            .distinct();
    assertThat(unmarked).isEmpty();
  }
}
