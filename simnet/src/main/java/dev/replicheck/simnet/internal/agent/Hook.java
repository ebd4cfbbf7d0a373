package dev.replicheck.simnet.internal.agent;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has the JDK call this method when the current thread is a program's. Other threads run the JDK's own code.
 *
 * <p>The method is public and static, in a public class that {@code JdkHooks} lists. Its parameters are the target's
 * receiver, if it has one, and then all the target's arguments, which pick the overload. A method with no parameters
 * matches every overload. {@code Object} stands for any reference type, also as the result. Other types must be
 * public types of {@code java.base}. The method may throw whatever the target may.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(Hook.Several.class)
public @interface Hook {
    /** For {@link #within}: all of the JDK whose threads, monitors and clocks are simulated. */
    String EVERYWHERE = "*";

    /** The target, such as {@code "java.net.InetAddress#getAllByName"}. A nested class is written with {@code $}.
     * For {@link At#READ}, the class's name may end in {@code *}. */
    String value();

    /** Where the call is put. */
    At at() default At.INSTEAD;

    /** Names a public static boolean method beside this one, which takes its first arguments. If it says no, the JDK goes on. */
    String when() default "";

    /** Whether the hook is for every thread, and not only programs'. It then needs a {@link #when} that is cheap. */
    boolean anyThread() default false;

    /**
     * For hooks on calls and fields: how the names of the JDK's classes to change begin. Programs' classes always are,
     * and so is a field's own.
     */
    String[] within() default {};

    /** Whether it is for every overload that begins with its parameters. It does not get the other arguments. */
    boolean ignoresRest() default false;

    /** The first JDK that has the target. */
    int since() default 17;

    /** The last JDK that has the target. */
    int until() default Integer.MAX_VALUE;

    /** Whether the target is there only on some operating systems, or in some updates of a JDK. */
    boolean optional() default false;

    /** Where a hook is put. */
    enum At {
        /** In place of the body of a method that is neither native nor a constructor. */
        INSTEAD,
        /** Ahead of the body. The hook returns nothing. A constructor, {@code <init>}, passes no receiver. */
        BEFORE,
        /**
         * Where the body returns. The result, if there is one, is an extra first parameter, and the hook returns the
         * one to use. A constructor passes its receiver.
         */
        AFTER,
        /** In place of each call of a target in {@code java.base}, which may be native, and of each method reference to it. */
        CALL,
        /** After each read of a static field. The hook takes the value, and returns the one to use. */
        READ,
        /**
         * Gives each process its own value of a static field, to read and to write. The hook makes the first from the
         * JVM's. It takes and returns an {@code Object}, which is boxed if need be.
         */
        STATIC,
        /** The target runs as on a real thread, as work that is done once for a JVM must. The hook is never called. */
        OUTSIDE
    }

    /** Several targets of one method. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface Several {
        Hook[] value();
    }
}
