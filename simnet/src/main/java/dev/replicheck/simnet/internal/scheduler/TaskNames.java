package dev.replicheck.simnet.internal.scheduler;

/** Names the code behind a task in a way that is the same in every JVM. */
public final class TaskNames {
    /** A task that runs another on its behalf. */
    public interface Wrapper {
        /** The task that the user wrote. */
        Object wrapped();
    }

    private TaskNames() {}

    /** The task's class without its package; for a lambda, the class that holds it. */
    public static String of(Object task) {
        if (task instanceof Wrapper wrapper) {
            return of(wrapper.wrapped());
        }
        String name = task.getClass().getName();
        int lambda = name.indexOf("$$Lambda");
        String declared = lambda < 0 ? name : name.substring(0, lambda);
        return declared.substring(declared.lastIndexOf('.') + 1);
    }
}
