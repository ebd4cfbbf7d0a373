package dev.replicheck.simnet.conformance.jdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.simnet.Program;
import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.choice.Overrides;
import java.lang.reflect.Method;
import java.time.Duration;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs a simulated case in a program, twice, and expects the same trace of both runs. */
final class AsProgram implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        if (((JdkConformance) context.getRequiredTestInstance()).kind.equals("loopback")) {
            Assumptions.assumeTrue(OS.LINUX.isCurrentOs());
            invocation.proceed();
        } else {
            invocation.skip();
            assertThat(traceOf(call)).as("the hash of the trace").isEqualTo(traceOf(call));
        }
    }

    private static long traceOf(ReflectiveInvocationContext<Method> call) {
        World world = new World(1, Overrides.NONE, false);
        try {
            world.trace().hashPayloads();
            Program program = world.host("host")
                    .launch(
                            JdkConformance.class,
                            call.getTargetClass().getName(),
                            call.getExecutable().getName());
            assertThat(program.awaitExit(Duration.ofMinutes(5)))
                    .as(program::output)
                    .isZero();
            return world.trace().hash();
        } finally {
            world.close();
        }
    }
}
