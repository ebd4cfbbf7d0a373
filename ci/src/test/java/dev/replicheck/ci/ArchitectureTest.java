package dev.replicheck.ci;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.replicheck.simnet.internal.OutsideSimulation;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** The arrows between modules, and the habits that keep runs repeatable. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = classesIn(
            "simnet/target/classes", "runtime/target/classes", "testkit/target/classes", "specs/target/classes");

    private static final String TESTKIT = "dev.replicheck.testkit.internal";

    private static final String[] TEST_LIBRARIES = {"org.junit..", "net.jqwik..", "org.assertj..", "org.awaitility.."};

    /** The JDK's immutable sets and maps, once they can hold two elements, iterate in a new order in each JVM. */
    private static final Pattern SALTED = Pattern.compile("java\\.util\\.("
            + "Set\\.of\\((\\[|[^,]+,)|Map\\.of\\(([^,]+,){3}|Map\\.ofEntries|(Set|Map)\\.copyOf"
            + "|stream\\.Collectors\\.toUnmodifiable(Set|Map)).*");

    /** An instruction to the static checks, and no part of what runs. */
    private static final DescribedPredicate<JavaClass> IS_ONLY_A_MARK =
            JavaClass.Predicates.simpleName("OutsideSimulation");

    private static JavaClasses classesIn(String... folders) {
        return new ClassFileImporter()
                .importPaths(
                        Stream.of(folders).map(folder -> Path.of("..", folder)).toList());
    }

    @Test
    void simnetUsesOnlyNettyTheJdkAndWhatProgramsNeed() {
        classes()
                .that()
                .resideInAPackage("dev.replicheck.simnet..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.replicheck.simnet..",
                        "io.netty..",
                        "org.objectweb.asm..",
                        "net.bytebuddy.agent",
                        "com.google.common.jimfs",
                        "javax.net..",
                        "java..",
                        "org.jspecify..")
                .check(PRODUCT);
    }

    @Test
    void simnetIsLayered() {
        requireLayers(
                "dev.replicheck.simnet.internal",
                ".choice",
                ".trace",
                ".scheduler",
                ".link",
                ".socket",
                ".agent",
                ".loader",
                ".program",
                ".disk",
                ".hook",
                ".javanet",
                ".javafile",
                ".channel",
                "");
    }

    @Test
    void aClusterStandsOnTheCheckersAndTheCheckersOnARun() {
        requireLayers(
                TESTKIT,
                ".plan",
                ".run",
                ".log",
                ".recording",
                ".history",
                ".store",
                ".network",
                ".invariant",
                ".schema",
                ".call",
                ".watch",
                ".wiretap",
                ".explore",
                ".cluster");
    }

    @Test
    void aSearchStandsOnSingleRunsAndKnowsNoCluster() {
        requireLayers(
                TESTKIT,
                ".plan",
                ".run",
                ".log",
                ".recording",
                ".history",
                ".build",
                ".explore",
                ".shrink",
                ".timeline",
                ".report",
                ".search",
                ".junit",
                ".jqwik",
                ".invariant",
                ".store",
                ".network",
                ".schema",
                ".call",
                ".watch",
                ".wiretap",
                ".cluster");
    }

    @Test
    void noInternalPackagesFormACycle() {
        for (String root : List.of("dev.replicheck.simnet.internal", "dev.replicheck.runtime.internal", TESTKIT)) {
            SliceAssignment eachPackage = new SliceAssignment() {
                @Override
                public SliceIdentifier getIdentifierOf(JavaClass type) {
                    return type.getPackageName().startsWith(root) && !IS_ONLY_A_MARK.test(type)
                            ? SliceIdentifier.of(type.getPackageName())
                            : SliceIdentifier.ignore();
                }

                @Override
                public String getDescription() {
                    return root + " and each package below it";
                }
            };
            slices().assignedFrom(eachPackage).should().beFreeOfCycles().check(PRODUCT);
        }
    }

    /** Nested types may share a name such as {@code State}, since the class around each tells them apart. */
    @Test
    void noTypeHasTheNameOfAnotherFileOfItsModule() {
        for (String module : List.of("dev.replicheck.simnet", "dev.replicheck.runtime", "dev.replicheck.testkit")) {
            Map<String, List<JavaClass>> byName = PRODUCT.stream()
                    .filter(type -> type.getPackageName().startsWith(module))
                    .filter(type -> !type.getSimpleName().equals("package-info"))
                    .collect(Collectors.groupingBy(JavaClass::getSimpleName));
            assertThat(byName.values())
                    .filteredOn(namesakes -> namesakes.size() > 1)
                    .noneMatch(namesakes -> namesakes.stream().anyMatch(JavaClass::isTopLevelClass));
        }
    }

    @Test
    void whatDefinesAGameIsLayered() {
        requireLayers(
                "dev.replicheck.runtime.internal", ".entity", ".state", ".document", ".settings", ".slice", ".game");
    }

    @Test
    void nodesStandOnProtocolsAndProtocolsOnTheTransport() {
        requireLayers(
                "dev.replicheck.runtime.internal",
                ".codec",
                ".schema",
                ".wire",
                ".state",
                ".record",
                ".node",
                ".link",
                ".socket",
                ".backlog",
                ".lease",
                ".authority",
                ".publish",
                ".subscribe",
                ".call",
                ".copies",
                ".save",
                ".handover",
                ".worker",
                ".gateway",
                ".coordinator",
                ".client");
    }

    @Test
    void simulatedSocketsKnowNoChannel() {
        noClasses()
                .that()
                .resideInAPackage("dev.replicheck.simnet.internal.socket")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.netty.channel..")
                .check(PRODUCT);
    }

    /** So the protocols stand on bytes, and a simulated cluster loads none of Netty. */
    @Test
    void onlyTheRuntimesSocketsKnowNetty() {
        noClasses()
                .that()
                .resideInAPackage("dev.replicheck.runtime..")
                .and()
                .resideOutsideOfPackage("..socket")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.netty..")
                .check(PRODUCT);
    }

    /** No package uses one that comes after it. */
    private static void requireLayers(String root, String... lowestFirst) {
        String[] packages = Stream.of(lowestFirst).map(root::concat).toArray(String[]::new);
        for (int i = 0; i < packages.length - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(packages[i])
                    .should()
                    .dependOnClassesThat(resideInAnyPackage(Arrays.copyOfRange(packages, i + 1, packages.length))
                            .and(not(IS_ONLY_A_MARK)))
                    .check(PRODUCT);
        }
    }

    @Test
    void theRuntimeDoesNotKnowThatItIsSimulatedOrTested() {
        noClasses()
                .that()
                .resideInAPackage("dev.replicheck.runtime..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.replicheck.simnet..", "dev.replicheck.testkit..", "dev.replicheck.specs..")
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(TEST_LIBRARIES)
                .check(PRODUCT);
    }

    @Test
    void theTestkitKnowsNoParticularGame() {
        noClasses()
                .that()
                .resideInAPackage("dev.replicheck.testkit..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.replicheck.specs..", "dev.replicheck.ci..")
                .check(PRODUCT);
    }

    @Test
    void specsUseOnlyThePublicApi() {
        noClasses()
                .should()
                .dependOnClassesThat(describe(
                        "are internal",
                        type -> type.getPackageName().matches("dev\\.replicheck\\.(?!specs).*\\.internal(\\..*)?")
                                // An instruction to the static checks, and no part of what runs.
                                && !type.getSimpleName().equals("OutsideSimulation")))
                .check(classesIn("specs/target/classes", "specs/target/test-classes"));
    }

    @Test
    void everyStaticFieldIsAConstant() {
        fields().that()
                .areStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .beFinal()
                .check(PRODUCT);
        assertThat(PRODUCT.stream()
                        .filter(type -> !type.isAnnotatedWith(OutsideSimulation.class))
                        .flatMap(type -> type.getFields().stream())
                        .filter(field -> field.getModifiers().contains(JavaModifier.STATIC))
                        .filter(ArchitectureTest::holdsAMutableContainer)
                        .map(JavaField::getFullName))
                .as("static fields whose content can change, and that a run could reach")
                .isEmpty();
    }

    private static boolean holdsAMutableContainer(JavaField field) {
        Class<?> type = field.getRawType().reflect();
        if (!Collection.class.isAssignableFrom(type) && !Map.class.isAssignableFrom(type)) {
            return type.getPackageName().equals("java.util.concurrent.atomic");
        }
        try {
            Field reflected = field.reflect();
            reflected.setAccessible(true);
            return !reflected.get(null).getClass().getName().matches(".*(Immutable|Unmodifiable|Empty).*");
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void noOrderComesFromTheJdksSaltedSetsAndMaps() {
        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
                        .filter(call ->
                                SALTED.matcher(call.getTarget().getFullName()).matches())
                        .map(JavaAccess::getDescription))
                .as("use a List, or a sorted or linked collection")
                .isEmpty();
    }

    @Test
    void everyPackageSaysWhatItIsForAndIsNullMarked() {
        assertThat(PRODUCT.stream()
                        .map(JavaClass::getPackage)
                        .distinct()
                        .filter(it -> !it.isAnnotatedWith(NullMarked.class)))
                .isEmpty();
    }
}
