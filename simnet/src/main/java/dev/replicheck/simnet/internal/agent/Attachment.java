package dev.replicheck.simnet.internal.agent;

import dev.replicheck.simnet.internal.OutsideSimulation;
import java.lang.instrument.Instrumentation;
import java.util.concurrent.atomic.AtomicReference;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;

/** Gets the JVM's instrumentation: from {@code -javaagent}, or else by attaching to itself. */
@OutsideSimulation("it is set up once for the JVM")
public final class Attachment {
    private static final AtomicReference<@Nullable Instrumentation> GIVEN = new AtomicReference<>();

    private Attachment() {}

    /** The jar's entry as an agent. It changes nothing until a program is launched. */
    public static void premain(@Nullable String options, Instrumentation instrumentation) {
        GIVEN.set(instrumentation);
    }

    static Instrumentation instrumentation() {
        Instrumentation given = GIVEN.get();
        if (given != null) {
            return given;
        }
        try {
            return ByteBuddyAgent.install();
        } catch (IllegalStateException e) {
            throw new IllegalStateException(
                    "Programs need an agent, and this JVM does not let one attach. Start it with"
                            + " -javaagent: and the path of the replicheck-simnet jar.",
                    e);
        }
    }
}
