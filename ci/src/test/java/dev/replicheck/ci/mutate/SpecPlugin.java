package dev.replicheck.ci.mutate;

import dev.replicheck.testkit.SimTest;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.pitest.classinfo.ClassByteArraySource;
import org.pitest.help.PitHelpError;
import org.pitest.testapi.Configuration;
import org.pitest.testapi.TestGroupConfig;
import org.pitest.testapi.TestPluginFactory;
import org.pitest.testapi.TestSuiteFinder;
import org.pitest.testapi.TestUnit;
import org.pitest.testapi.TestUnitFinder;

/**
 * Gives PIT each test method as one unit. A {@code @SimTest} cannot be run invocation by invocation, since a failing
 * seed's own invocation is only aborted, and a later one fails. With {@code -Dmutate.bySeed=true} each seed is a unit,
 * and runs without JUnit.
 */
public final class SpecPlugin implements TestPluginFactory, Configuration {
    @Override
    public String name() {
        return "replicheck";
    }

    @Override
    public String description() {
        return "Runs whole test methods on the JUnit Platform";
    }

    @Override
    public Configuration createTestFrameworkConfiguration(
            TestGroupConfig groups,
            ClassByteArraySource source,
            Collection<String> runners,
            Collection<String> methods) {
        return this;
    }

    @Override
    public TestUnitFinder testUnitFinder() {
        return (type, listener) -> Stream.of(type.getDeclaredMethods())
                .filter(method -> AnnotationSupport.isAnnotated(method, Testable.class))
                .sorted(Comparator.comparing(Method::getName))
                .flatMap(SpecPlugin::unitsOf)
                .toList();
    }

    @Override
    public TestSuiteFinder testSuiteFinder() {
        return type -> List.of();
    }

    @Override
    public Optional<PitHelpError> verifyEnvironment() {
        return Optional.empty();
    }

    private static Stream<TestUnit> unitsOf(Method method) {
        return Boolean.getBoolean("mutate.bySeed")
                ? IntStream.rangeClosed(1, method.getAnnotation(SimTest.class).seeds())
                        .mapToObj(seed -> new SeedUnit(method, seed))
                : Stream.of(new SpecUnit(method));
    }
}
