package dev.replicheck.simnet.internal.program;

import dev.replicheck.simnet.internal.loader.Statics;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Collectors;

/** Says what threads wait for, and where, without the simulation's own frames. */
public final class ThreadDump {
    private static final int MOST_THREADS = 20;
    private static final int MOST_FRAMES = 8;

    private ThreadDump() {}

    static String of(Collection<ProgramThread> threads) {
        StringBuilder text = new StringBuilder();
        threads.stream()
                .limit(MOST_THREADS)
                .forEach(thread -> text.append("\n  \"")
                        .append(thread.name())
                        .append("\" ")
                        .append(describe(thread)));
        if (threads.size() > MOST_THREADS) {
            text.append("\n  and ").append(threads.size() - MOST_THREADS).append(" more threads");
        }
        return text.toString();
    }

    private static String describe(ProgramThread thread) {
        Wait wait = thread.blockedIn();
        if (wait == null || wait.kind() == Wait.Kind.PROCESSOR) {
            return "is busy" + framesOf(thread.thread);
        }
        StackTraceElement[] stack = stackOf(thread.thread);
        if (firstOfTheProgram(stack) == stack.length && waitsForWork(thread)) {
            return "waits for work";
        }
        ProgramThread holder =
                wait.kind() == Wait.Kind.NOTIFICATION ? null : wait.holder().get();
        return "waits for " + wait.what().get()
                + (holder == null ? "" : ", held by \"" + holder.name() + '"')
                + (thread.isTimed() && wait.kind() != Wait.Kind.SLEEP ? ", with a time limit" : "")
                + framesOf(thread.thread);
    }

    /** At a blocking queue, or as an idle thread of a pool or a timer. */
    static boolean waitsForWork(ProgramThread thread) {
        return isIn(thread, "take|takeFirst|getTask|awaitWork")
                || (thread.isBlockedIn(Wait.Kind.NOTIFICATION) && isCalledFrom(thread, "java.util.TimerThread"));
    }

    /** Whether the thread is in a method of the JDK whose name matches. */
    static boolean isIn(ProgramThread thread, String methods) {
        return Arrays.stream(thread.thread.getStackTrace())
                .anyMatch(frame ->
                        frame.getModuleName() != null && frame.getMethodName().matches(methods));
    }

    private static boolean isCalledFrom(ProgramThread thread, String className) {
        return Arrays.stream(stackOf(thread.thread))
                .limit(1)
                .anyMatch(frame -> frame.getClassName().equals(className));
    }

    /** The stack from the JDK's method that the program called. */
    static String framesOf(Thread thread) {
        StackTraceElement[] stack = stackOf(thread);
        int first = firstOfTheProgram(stack);
        return Arrays.stream(stack)
                .skip(first == stack.length ? 0 : Math.max(0, first - 1))
                .filter(frame -> !frame.getClassName().equals("java.lang.Thread")
                        || !frame.getMethodName().startsWith("run"))
                .limit(MOST_FRAMES)
                .map(frame -> "\n      at " + frame.toString().replaceFirst("^[^(]*/", ""))
                .collect(Collectors.joining());
    }

    /** Where the program's own code is, as in " at Shop.charge(Shop.java:12)". */
    static String placeOf(Thread thread) {
        StackTraceElement[] stack = stackOf(thread);
        int first = firstOfTheProgram(stack);
        if (first == stack.length) {
            return "";
        }
        StackTraceElement frame = stack[first];
        String type = frame.getClassName().substring(frame.getClassName().lastIndexOf('.') + 1);
        return " at " + type + "." + frame.getMethodName() + "(" + frame.getFileName() + ":" + frame.getLineNumber()
                + ")";
    }

    public static StackTraceElement[] stackOf(Thread thread) {
        return Arrays.stream(thread.getStackTrace())
                .dropWhile(frame -> isWaiting(frame) || isPlumbing(frame))
                .filter(frame -> !isPlumbing(frame))
                .map(ThreadDump::asWritten)
                .toArray(StackTraceElement[]::new);
    }

    private static int firstOfTheProgram(StackTraceElement[] stack) {
        int first = 0;
        while (first < stack.length && stack[first].getModuleName() != null) {
            first++;
        }
        return first;
    }

    private static boolean isWaiting(StackTraceElement frame) {
        return frame.getModuleName() != null && frame.getMethodName().matches("park|wait0?|getStackTrace");
    }

    private static boolean isPlumbing(StackTraceElement frame) {
        return isOurs(frame)
                || frame.getClassName().startsWith("java.lang.invoke.")
                || frame.getClassName().contains("$$Lambda");
    }

    public static boolean isOurs(StackTraceElement frame) {
        return frame.getClassName().startsWith("dev.replicheck.simnet.internal.")
                || frame.getClassName().startsWith("java.lang.Replicheck")
                || Statics.isGuard(frame.getMethodName());
    }

    /** Gives a class's initialiser its own name back. */
    public static StackTraceElement asWritten(StackTraceElement frame) {
        return Statics.isInitialiser(frame.getMethodName())
                ? new StackTraceElement(frame.getClassName(), "<clinit>", frame.getFileName(), frame.getLineNumber())
                : frame;
    }
}
