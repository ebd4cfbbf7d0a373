package dev.replicheck.simnet.internal.loader;

import dev.replicheck.simnet.internal.agent.Hooks;
import dev.replicheck.simnet.internal.loader.ProgramRewriter.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** The classes that a test's class loader can find, each read and rewritten once for all processes in the JVM. */
final class ClassPath {
    /** A jar or a folder. */
    record Root(CodeSource source, @Nullable Manifest manifest) {}

    /** A class of which each process has a copy. */
    record OwnClass(byte[] bytes, Root root) {}

    private record Found(ClassFacts facts, @Nullable OwnClass own) {}

    private record Rewritten(byte[] from, byte[] to) {}

    final ClassLoader source;
    private final Hooks hooks;
    private final Map<String, Optional<Found>> found = new ConcurrentHashMap<>();
    private final Map<String, Root> roots = new ConcurrentHashMap<>();
    private final Map<String, Rewritten> rewritten = new ConcurrentHashMap<>();

    ClassPath(ClassLoader source, Hooks hooks) {
        this.source = source;
        this.hooks = hooks;
    }

    /** By internal name. Null for a class that is shared, or that has no file. */
    @Nullable
    OwnClass ownClass(String name) {
        return SharedClasses.isJdk(name) ? null : find(name).map(Found::own).orElse(null);
    }

    @Nullable
    ClassFacts facts(@Nullable String name) {
        return name == null || name.startsWith("[")
                ? null
                : find(name).map(Found::facts).orElse(null);
    }

    /** The class that declares a field which is named through {@code owner}, unless that is the JDK's. */
    @Nullable
    ClassFacts declarerOf(@Nullable String owner, String field) {
        ClassFacts type = owner == null || SharedClasses.isJdk(owner) ? null : facts(owner);
        if (type == null || type.field(field) != null) {
            return type;
        }
        for (String implemented : type.interfaces()) {
            ClassFacts declarer = declarerOf(implemented, field);
            if (declarer != null) {
                return declarer;
            }
        }
        return declarerOf(type.parent(), field);
    }

    /** The nearest class that has a method of this name, from {@code owner} up to the first that is the JDK's. */
    String implementerOf(String owner, String method) {
        ClassFacts type = SharedClasses.isJdk(owner) ? null : facts(owner);
        return type == null || type.parent() == null || type.methods().contains(method)
                ? owner
                : implementerOf(type.parent(), method);
    }

    boolean isSerializable(@Nullable String name) {
        ClassFacts type = facts(name);
        return "java/io/Serializable".equals(name)
                || (type != null
                        && (isSerializable(type.parent())
                                || type.interfaces().stream().anyMatch(this::isSerializable)));
    }

    boolean inherits(String sub, String base) {
        ClassFacts type = sub.equals(base) ? null : facts(sub);
        return sub.equals(base) || (type != null && type.parent() != null && inherits(type.parent(), base));
    }

    /** Rewrites one of these classes. A coverage agent may have changed its bytes. */
    byte[] rewriteOwn(String name, byte[] bytes) {
        Rewritten known = rewritten.get(name);
        if (known == null || !Arrays.equals(known.from, bytes)) {
            known = new Rewritten(bytes, new ProgramRewriter(this, hooks, Origin.OWN, bytes).rewrite());
            rewritten.put(name, known);
        }
        return known.to;
    }

    /** Rewrites a class that a program made or loaded itself. It keeps the JVM's own initialisation. */
    byte[] rewriteOther(Origin origin, byte[] bytes) {
        return new ProgramRewriter(this, hooks, origin, bytes).rewrite();
    }

    private Optional<Found> find(String name) {
        Optional<Found> known = found.get(name);
        if (known == null) {
            known = Optional.ofNullable(source.getResource(name + ".class")).map(file -> read(name, file));
            found.put(name, known);
        }
        return known;
    }

    private Found read(String name, URL file) {
        try {
            URLConnection connection = file.openConnection();
            boolean own = !SharedClasses.contains(name, file, source);
            try (InputStream in = connection.getInputStream()) {
                byte[] bytes = in.readAllBytes();
                return new Found(
                        ClassFacts.read(bytes, own), own ? new OwnClass(bytes, rootOf(name, connection)) : null);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file, e);
        }
    }

    private Root rootOf(String name, URLConnection connection) throws IOException {
        String url = SharedClasses.rootOf(name, connection.getURL());
        Root root = roots.get(url);
        if (root == null) {
            root = connection instanceof JarURLConnection jar
                    ? new Root(new CodeSource(jar.getJarFileURL(), (CodeSigner[]) null), jar.getManifest())
                    : new Root(new CodeSource(folder(url), (CodeSigner[]) null), null);
            roots.put(url, root);
        }
        return root;
    }

    private static @Nullable URL folder(String url) {
        try {
            return URI.create(url).toURL();
        } catch (IOException | IllegalArgumentException ofAnUnusualLoader) {
            return null;
        }
    }
}
