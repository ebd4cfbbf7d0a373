package dev.replicheck.testkit.internal.build;

import dev.replicheck.testkit.internal.run.Failure;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one of the user's classes refers to, read from its constant pool (JVM specification, section 4.4). Libraries
 * that parse whole class files refuse those of a JDK newer than themselves; the pool alone can be read in any version.
 *
 * @param calls each as {@code java.lang.Math.random()D}
 * @param types the names of the classes in its code, signatures and annotations
 */
public record ClassFile(Class<?> type, List<String> calls, Set<String> types) {
    private static final int MOST_CLASSES = 2_000;
    private static final Pattern IN_DESCRIPTOR = Pattern.compile("L([\\w$/]+)[;<]");

    /** The user's classes that the edges lead to from a test. Those in jars or that cannot be read are left out. */
    public static List<ClassFile> reachedFrom(Class<?> test, Function<ClassFile, Collection<String>> edges) {
        List<ClassFile> reached = new ArrayList<>();
        Set<String> seen = new HashSet<>(List.of(test.getName()));
        Deque<String> toRead = new ArrayDeque<>(seen);
        while (!toRead.isEmpty() && reached.size() < MOST_CLASSES) {
            String name = toRead.remove();
            URL url = test.getClassLoader().getResource(name.replace('.', '/') + ".class");
            if (url == null || !url.getProtocol().equals("file")) {
                continue;
            }
            try (InputStream bytes = url.openStream()) {
                ClassFile file = read(Class.forName(name, false, test.getClassLoader()), bytes.readAllBytes());
                reached.add(file);
                edges.apply(file).stream()
                        .filter(next -> seen.add(next) && Failure.isUserClass(next))
                        .forEach(toRead::add);
            } catch (IOException | ClassNotFoundException | LinkageError unreadable) {
                // It gives no hint, and nothing can be assumed of it.
            }
        }
        return reached;
    }

    /** The classes whose methods it calls. */
    public List<String> callees() {
        return calls.stream()
                .map(call -> call.substring(0, call.lastIndexOf('.')))
                .toList();
    }

    private static ClassFile read(Class<?> type, byte[] classFile) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile));
        in.skipNBytes(8);
        int count = in.readUnsignedShort();
        int[] tags = new int[count];
        String[] texts = new String[count];
        int[] first = new int[count];
        int[] second = new int[count];
        // Longs and doubles take two slots.
        for (int index = 1; index < count; index += tags[index] == 5 || tags[index] == 6 ? 2 : 1) {
            tags[index] = in.readUnsignedByte();
            switch (tags[index]) {
                case 1 -> texts[index] = in.readUTF();
                case 7, 8, 16, 19, 20 -> first[index] = in.readUnsignedShort();
                case 3, 4, 9, 10, 11, 12, 17, 18 -> {
                    first[index] = in.readUnsignedShort();
                    second[index] = in.readUnsignedShort();
                }
                case 5, 6 -> in.skipNBytes(8);
                case 15 -> in.skipNBytes(3);
                default -> throw new IOException("unknown constant tag " + tags[index]);
            }
        }
        List<String> calls = new ArrayList<>();
        Set<String> types = new LinkedHashSet<>();
        for (int index = 1; index < count; index++) {
            if (tags[index] == 10 || tags[index] == 11) {
                int method = second[index];
                String owner = texts[first[first[index]]].replace('/', '.');
                calls.add(owner + "." + texts[first[method]] + texts[second[method]]);
            } else if (tags[index] == 7 && !texts[first[index]].startsWith("[")) {
                types.add(texts[first[index]].replace('/', '.'));
            } else if (tags[index] == 1) {
                for (Matcher named = IN_DESCRIPTOR.matcher(texts[index]); named.find(); ) {
                    types.add(named.group(1).replace('/', '.'));
                }
            }
        }
        return new ClassFile(type, calls, types);
    }
}
