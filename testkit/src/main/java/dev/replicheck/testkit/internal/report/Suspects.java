package dev.replicheck.testkit.internal.report;

import dev.replicheck.testkit.internal.run.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks through the class files that a test reaches for things that can make two runs differ. */
final class Suspects {
    private static final int MOST_CLASSES = 2_000;
    private static final Pattern CLOCK = Pattern.compile(
            "java/lang/System\\.(nanoTime|currentTimeMillis).*|java/time/\\w+\\.now\\(\\).*|java/util/Date\\.<init>\\(\\)V");
    private static final Pattern RANDOM =
            Pattern.compile("java/lang/(Strict)?Math\\.random.*|java/util/UUID\\.randomUUID.*"
                    + "|java/util/(Splittable)?Random\\.<init>\\(\\)V|.*/ThreadLocalRandom\\.current.*|.*/SecureRandom\\.<init>.*"
                    + "|java/util/Collections\\.shuffle\\(Ljava/util/List;\\)V");
    private static final Pattern HASH_ORDER =
            Pattern.compile("java/util/(concurrent/Concurrent|Identity|Weak)?Hash(Map|Set)\\.<init>.*");

    private final Map<Leak, Set<String>> found = new EnumMap<>(Leak.class);
    private final Set<String> seen = new HashSet<>();
    private final Deque<String> toRead = new ArrayDeque<>();
    private final ClassLoader loader;

    private Suspects(ClassLoader loader) {
        this.loader = loader;
    }

    /** Sentences such as "Spawner calls Math.random()", by the leak that each would be. */
    static Map<Leak, Set<String>> reachedFrom(Class<?> test) {
        Suspects suspects = new Suspects(test.getClassLoader());
        suspects.follow(test.getName());
        while (!suspects.toRead.isEmpty()) {
            suspects.read(suspects.toRead.remove());
        }
        return suspects.found;
    }

    private void follow(String className) {
        if (!className.startsWith("[")
                && Failure.isUserClass(className)
                && seen.size() < MOST_CLASSES
                && seen.add(className)) {
            toRead.add(className);
        }
    }

    private void read(String className) {
        URL url = loader.getResource(className.replace('.', '/') + ".class");
        if (url == null || !url.getProtocol().equals("file")) {
            return;
        }
        String owner = className.substring(className.lastIndexOf('.') + 1).replace('$', '.');
        try (InputStream file = url.openStream()) {
            for (String call : ConstantPool.calls(file.readAllBytes())) {
                String target = call.substring(0, call.indexOf('.'));
                String method = call.substring(target.length() + 1, call.indexOf('('));
                String simple = target.substring(target.lastIndexOf('/') + 1);
                String sentence = owner
                        + (method.equals("<init>") ? " makes a " + simple : " calls " + simple + "." + method + "()");
                suspect(Leak.CLOCK, CLOCK.matcher(call).matches(), sentence);
                suspect(Leak.RANDOM, RANDOM.matcher(call).matches(), sentence);
                suspect(Leak.HASH_ORDER, HASH_ORDER.matcher(call).matches(), sentence);
                follow(target.replace('/', '.'));
            }
            for (Field field : Class.forName(className, false, loader).getDeclaredFields()) {
                boolean mutable = !Modifier.isFinal(field.getModifiers())
                        || field.getType().getPackageName().equals("java.util.concurrent.atomic");
                suspect(
                        Leak.STATIC_STATE,
                        Modifier.isStatic(field.getModifiers()) && mutable && !field.isSynthetic(),
                        owner + "." + field.getName() + " is static and can change");
            }
        } catch (IOException | ClassNotFoundException | LinkageError unreadable) {
            // A class that cannot be read gives no hint, and the report stands without one.
        }
    }

    private void suspect(Leak leak, boolean applies, String sentence) {
        if (applies) {
            found.computeIfAbsent(leak, it -> new LinkedHashSet<>()).add(sentence);
        }
    }
}
