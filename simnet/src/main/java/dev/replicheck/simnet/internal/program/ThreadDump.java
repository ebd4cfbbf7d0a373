package dev.replicheck.simnet.internal.program;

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
        threads.stream().limit(MOST_THREADS).forEach(thread -> {
            Wait wait = thread.blockedIn();
            ProgramThread holder = wait == null ? null : wait.holder().get();
            text.append("\n  \"").append(thread.name()).append("\" ");
            text.append(
                    wait == null
                            ? "is ready to run"
                            : "waits for " + wait.what().get());
            if (holder != null && !thread.isBlockedIn(Wait.Kind.NOTIFICATION)) {
                text.append(", held by \"").append(holder.name()).append('"');
            }
            text.append(framesOf(thread.thread));
        });
        if (threads.size() > MOST_THREADS) {
            text.append("\n  and ").append(threads.size() - MOST_THREADS).append(" more threads");
        }
        return text.toString();
    }

    /** The stack from the JDK's method that the program called. */
    static String framesOf(Thread thread) {
        StackTraceElement[] stack = stackOf(thread);
        int first = firstOfTheProgram(stack);
        return Arrays.stream(stack)
                .skip(first == stack.length ? 0 : Math.max(0, first - 1))
                .limit(MOST_FRAMES)
                .map(frame -> "\n      at " + frame)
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
                .dropWhile(frame -> isWaiting(frame) || isOurs(frame))
                .filter(frame -> !isOurs(frame))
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

    private static boolean isOurs(StackTraceElement frame) {
        String name = frame.getClassName();
        return name.startsWith("dev.replicheck.simnet.internal.")
                || name.startsWith("java.lang.Replicheck")
                || name.startsWith("java.lang.invoke.")
                || name.contains("$$Lambda");
    }
}
