package dev.replicheck.testkit;

import dev.replicheck.testkit.internal.junit.PerTestLock;
import dev.replicheck.testkit.internal.junit.SimTestExtension;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Runs a test on many seeds, each with a fresh {@link Simulation}, and shrinks the first failure.
 *
 * <p>The test method and its {@code @BeforeEach} and {@code @AfterEach} methods can take the simulation as a parameter.
 * Each seed, shrink attempt and re-run is one invocation on a new instance of the class. Only the last, shrunk run
 * fails; failing runs before it are reported as aborted.
 *
 * <p>A {@code replicheck.*} setting takes the place of the attribute with its name.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
// JUnit before 5.12 knows no providers and insists on a key. A lock for reading holds nobody up.
@ResourceLock(value = "dev.replicheck", mode = ResourceAccessMode.READ, providers = PerTestLock.class)
@ExtendWith(SimTestExtension.class)
public @interface SimTest {
    /** How many seeds to run. */
    int seeds() default 100;

    /** Runs only this seed, given as a failure prints it. */
    String seed() default "";

    /** Runs only the plan in this file, once. A relative path starts at the module's folder. */
    String replay() default "";
}
