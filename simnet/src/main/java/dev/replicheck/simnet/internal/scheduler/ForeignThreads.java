package dev.replicheck.simnet.internal.scheduler;

/** Explains a call from a real thread, with the fix for the threads that Netty starts. */
final class ForeignThreads {
    private ForeignThreads() {}

    static IllegalStateException refusal(Thread thread) {
        return new IllegalStateException("The simulation was touched from the thread \"" + thread.getName()
                + "\", but it runs on one thread only. " + fix(thread));
    }

    private static String fix(Thread thread) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().startsWith("io.netty.util.HashedWheelTimer")) {
                return "HashedWheelTimer runs on a real thread and the wall clock: pass host.timer() in its place.";
            }
            if (frame.getClassName().startsWith("io.netty.util.concurrent.GlobalEventExecutor")) {
                return "GlobalEventExecutor runs on a real thread: pass host.eventLoopGroup().next() in its place.";
            }
        }
        return "Schedule the work on a host's timers or event loop.";
    }
}
