package dev.replicheck.testkit.internal.report;

import dev.replicheck.testkit.internal.build.ClassFile;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks through the classes that a test calls for things that can make two runs differ. */
final class NondeterminismScan {
    private static final Pattern CLOCK = Pattern.compile(
            "java.lang.System.(nanoTime|currentTimeMillis).*|java.time.\\w+.now\\(\\).*|java.util.Date.<init>\\(\\)V");
    private static final Pattern RANDOM = Pattern.compile("java.lang.(Strict)?Math.random.*|java.util.UUID.randomUUID.*"
            + "|java.util.(Splittable)?Random.<init>\\(\\)V|.*ThreadLocalRandom.current.*|.*SecureRandom.<init>.*"
            + "|java.util.Collections.shuffle\\(Ljava/util/List;\\)V");
    private static final Pattern HASH_ORDER =
            Pattern.compile("java.util.(concurrent.Concurrent|Identity|Weak)?Hash(Map|Set).<init>.*");

    private final Map<LikelyCause, Set<String>> found = new EnumMap<>(LikelyCause.class);

    private NondeterminismScan() {}

    /** Sentences such as "Spawner calls Math.random()", by the cause that each would be. */
    static Map<LikelyCause, Set<String>> reachedFrom(Class<?> test) {
        NondeterminismScan suspects = new NondeterminismScan();
        ClassFile.reachedFrom(test, ClassFile::callees).forEach(suspects::read);
        return suspects.found;
    }

    private void read(ClassFile file) {
        String owner = withoutPackage(file.type().getName()).replace('$', '.');
        for (String call : file.calls()) {
            String target = withoutPackage(call.substring(0, call.lastIndexOf('.')));
            String method = withoutPackage(call.substring(0, call.indexOf('(')));
            String sentence =
                    owner + (method.equals("<init>") ? " makes a " + target : " calls " + target + "." + method + "()");
            suspect(LikelyCause.CLOCK, CLOCK.matcher(call).matches(), sentence);
            suspect(LikelyCause.RANDOM, RANDOM.matcher(call).matches(), sentence);
            suspect(LikelyCause.HASH_ORDER, HASH_ORDER.matcher(call).matches(), sentence);
        }
        try {
            for (Field field : file.type().getDeclaredFields()) {
                boolean mutable = !Modifier.isFinal(field.getModifiers())
                        || field.getType().getPackageName().equals("java.util.concurrent.atomic");
                suspect(
                        LikelyCause.STATIC_STATE,
                        Modifier.isStatic(field.getModifiers()) && mutable && !field.isSynthetic(),
                        owner + "." + field.getName() + " is static and can change");
            }
        } catch (LinkageError missingType) {
            // Such a class gives no hint, and the report stands without one.
        }
    }

    private void suspect(LikelyCause cause, boolean applies, String sentence) {
        if (applies) {
            found.computeIfAbsent(cause, it -> new LinkedHashSet<>()).add(sentence);
        }
    }

    private static String withoutPackage(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    /** A way for the world outside to get into a run, and the way to keep it out. */
    enum LikelyCause {
        CLOCK("the wall clock", "Use the host's or node's clock and timers."),
        RANDOM("unseeded randomness", "Use the host's or node's random()."),
        HASH_ORDER(
                "iteration in identity-hash order",
                "Use a LinkedHashMap or LinkedHashSet where keys have no hashCode() of their own."),
        STATIC_STATE(
                "static state that outlives a run",
                "Keep counters and caches in an object that each run or node makes anew.");

        final String text;
        final String fix;

        LikelyCause(String text, String fix) {
            this.text = text;
            this.fix = fix;
        }
    }
}
