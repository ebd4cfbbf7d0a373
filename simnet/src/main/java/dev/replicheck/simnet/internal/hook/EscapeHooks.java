package dev.replicheck.simnet.internal.hook;

import static dev.replicheck.simnet.internal.agent.Hook.At.BEFORE;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.program.ProgramThread;
import dev.replicheck.simnet.internal.program.ThreadDump;
import org.jspecify.annotations.Nullable;

/** The ways out of the simulation, each closed where the JDK would call the operating system. */
@SuppressWarnings("DoNotCallSuggester") // the JDK calls them
public final class EscapeHooks {
    private EscapeHooks() {}

    @Hook(value = "sun.nio.ch.UnixDomainSockets#socket", at = BEFORE)
    public static void unixSocket() {
        throw ProgramThread.require().escape(calledByTheProgram() + " to open a Unix domain socket");
    }

    @Hook(value = "sun.nio.ch.AsynchronousChannelGroupImpl#<init>", at = BEFORE)
    public static void asynchronousChannels() {
        throw ProgramThread.require().escape(calledByTheProgram() + " to use real asynchronous sockets");
    }

    @Hook(value = "java.lang.ProcessImpl#start", at = BEFORE)
    public static void childProcess() {
        throw ProgramThread.require().escape(calledByTheProgram() + " to start a child process");
    }

    @Hook(value = "java.lang.ProcessHandleImpl#destroyProcess", at = BEFORE)
    @Hook(value = "java.lang.ProcessHandleImpl#completion", at = BEFORE)
    public static void otherProcess() {
        throw ProgramThread.require().escape(calledByTheProgram() + " on a real process");
    }

    @Hook(value = "java.lang.Thread#stop", at = BEFORE, until = 19)
    @Hook(value = "java.lang.Thread#suspend", at = BEFORE, until = 19)
    public static void realThread() {
        throw ProgramThread.require().escape(calledByTheProgram());
    }

    /** None can be undone, so each would reach every later run and test. */
    @Hook(value = "java.lang.System#setSecurityManager", at = BEFORE, until = 23)
    @Hook(value = "java.io.ObjectInputFilter$Config#setSerialFilterFactory", at = BEFORE)
    @Hook(value = "java.net.Socket#setSocketImplFactory", at = BEFORE)
    @Hook(value = "java.net.ServerSocket#setSocketFactory", at = BEFORE)
    @Hook(value = "java.net.DatagramSocket#setDatagramSocketImplFactory", at = BEFORE)
    @Hook(value = "java.net.URLConnection#setContentHandlerFactory", at = BEFORE)
    public static void wholeJvm() {
        throw ProgramThread.require().escape(calledByTheProgram() + " to change the whole JVM");
    }

    /** A library that can do without its native code then does, as on a platform for which it has none. */
    @Hook(value = "java.lang.Runtime#load0", at = BEFORE, when = "isForAProgram")
    @Hook(value = "java.lang.Runtime#loadLibrary0", at = BEFORE, when = "isForAProgram")
    public static void nativeLibrary(Runtime runtime, Class<?> caller, String name) {
        throw new UnsatisfiedLinkError("System.load: a simulated program cannot load the native library " + name);
    }

    @Hook(value = "jdk.internal.foreign.abi.AbstractLinker#downcallHandle", at = BEFORE, since = 21)
    public static void nativeFunction() {
        throw new UnsatisfiedLinkError("Linker.downcallHandle: a simulated program cannot call native code");
    }

    /** A library that asks first takes the answer as a promise, and has no fallback after it. */
    @Hook(value = "java.lang.Module#isNativeAccessEnabled", since = 22)
    public static boolean mayCallNativeCode() {
        return false;
    }

    public static boolean isForAProgram(Runtime runtime, @Nullable Class<?> caller) {
        return caller != null && !caller.getModule().isNamed();
    }

    /** The outermost of the JDK's methods that the thread is in. */
    private static String calledByTheProgram() {
        String call = "the JDK";
        for (StackTraceElement frame : ThreadDump.stackOf(Thread.currentThread())) {
            if (frame.getModuleName() == null) {
                break;
            }
            call = frame.getClassName() + "." + frame.getMethodName();
        }
        return call;
    }
}
