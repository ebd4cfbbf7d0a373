package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.AFTER;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.loader.Statics;
import dev.replicheck.simnet.internal.program.ThreadDump;
import java.util.ArrayList;
import java.util.List;

/** A program sees its stacks as on a plain JVM. Libraries read them to find a caller, or to tell where they run. */
public final class StackHooks {
    private StackHooks() {}

    @Hook(value = "java.lang.Throwable#getOurStackTrace", at = AFTER)
    @Hook(value = "java.lang.Thread#getStackTrace", at = AFTER)
    public static StackTraceElement[] stack(StackTraceElement[] real, Object owner) {
        List<StackTraceElement> seen = new ArrayList<>(real.length);
        // Frames of ours at the top stay, since they are what threw.
        boolean atTheTop = owner instanceof Throwable;
        for (StackTraceElement frame : real) {
            boolean ours = ThreadDump.isOurs(frame);
            atTheTop &= ours;
            // Which frames a reflective call has depends on how often the JVM has made it before.
            if ((atTheTop || !ours) && !frame.getClassName().startsWith("jdk.internal.reflect.")) {
                seen.add(ThreadDump.asWritten(frame));
            }
        }
        return seen.toArray(new StackTraceElement[0]);
    }

    @Hook(value = "java.lang.StackFrameInfo#toStackTraceElement", at = AFTER)
    public static StackTraceElement frame(StackTraceElement real, Object owner) {
        return ThreadDump.asWritten(real);
    }

    @Hook(value = "java.lang.StackFrameInfo#getMethodName", at = AFTER)
    public static String methodName(String real, Object owner) {
        return Statics.isInitialiser(real) ? "<clinit>" : real;
    }
}
