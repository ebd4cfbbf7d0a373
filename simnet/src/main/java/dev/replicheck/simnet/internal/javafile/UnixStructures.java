package dev.replicheck.simnet.internal.javafile;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.disk.DiskError;
import dev.replicheck.simnet.internal.disk.FileTree;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The private objects and numbers in which the JDK's Unix code takes a system call's results. */
@OutsideSimulation("what it caches is the same for every run")
final class UnixStructures {
    private static final String CONSTANTS = "sun.nio.fs.UnixConstants";
    private static final Class<?> VIEW = JdkAccess.type("sun.nio.fs.UnixFileAttributeViews$Basic");
    private static final Class<?> FILE_KEY = JdkAccess.type("sun.nio.ch.FileKey");
    private static final MethodHandle ALLOCATE = JdkAccess.unsafe("allocateInstance", Object.class, Class.class);
    private static final MethodHandle NEW_FAILURE =
            JdkAccess.constructor(JdkAccess.type("sun.nio.fs.UnixException"), int.class);
    private static final Map<String, MethodHandle> SETTERS = new ConcurrentHashMap<>();
    private static final Map<String, Integer> NUMBERS = new ConcurrentHashMap<>();
    private static final List<Map.Entry<String, OpenOption>> FLAGS = List.of(
            Map.entry("O_WRONLY", StandardOpenOption.WRITE),
            Map.entry("O_RDWR", StandardOpenOption.WRITE),
            Map.entry("O_APPEND", StandardOpenOption.APPEND),
            Map.entry("O_CREAT", StandardOpenOption.CREATE),
            Map.entry("O_EXCL", StandardOpenOption.CREATE_NEW),
            Map.entry("O_TRUNC", StandardOpenOption.TRUNCATE_EXISTING),
            Map.entry("O_SYNC", StandardOpenOption.SYNC),
            Map.entry("O_DSYNC", StandardOpenOption.SYNC),
            Map.entry("O_NOFOLLOW", LinkOption.NOFOLLOW_LINKS));

    /** No real device has it. */
    static final long DEVICE = -2;

    /** Later JDKs return the error's number instead. */
    static final boolean ACCESS_THROWS = Arrays.stream(
                    JdkAccess.type("sun.nio.fs.UnixNativeDispatcher").getDeclaredMethods())
            .anyMatch(method -> method.getName().equals("access") && method.getReturnType() == void.class);

    private UnixStructures() {}

    private static int number(String name) {
        return NUMBERS.computeIfAbsent(name, it -> JdkAccess.constant(CONSTANTS, it));
    }

    static int errno(DiskError error) {
        return number(error.code().name());
    }

    /** The words for a {@code UnixException}, or null if the disk never fails like that. */
    static @Nullable String textOf(Object failure) {
        int errno = (int) JdkAccess.get(failure, "errno");
        for (DiskError.Errno code : DiskError.Errno.values()) {
            if (number(code.name()) == errno) {
                return code.text();
            }
        }
        return null;
    }

    /** Throws the error as the JDK's callers expect it. */
    static Error raise(DiskError error) {
        return JdkAccess.rethrow((Throwable) JdkAccess.call(NEW_FAILURE, errno(error)));
    }

    static List<OpenOption> options(int flags) {
        List<OpenOption> options = new ArrayList<>();
        for (Map.Entry<String, OpenOption> flag : FLAGS) {
            if ((flags & number(flag.getKey())) != 0) {
                options.add(flag.getValue());
            }
        }
        return options;
    }

    /** The kind and the permissions, as in {@code st_mode}. */
    static int mode(Path path) throws IOException {
        BasicFileAttributes attributes = FileTree.attributes(path);
        String kind = attributes.isDirectory() ? "S_IFDIR" : attributes.isSymbolicLink() ? "S_IFLNK" : "S_IFREG";
        return number(kind) | FileTree.modeOf(path);
    }

    /** Fills a {@code UnixFileAttributes}. */
    static void describe(FileTree tree, Path path, Object stat) throws IOException {
        BasicFileAttributes attributes = FileTree.attributes(path);
        set(stat, "st_mode", int.class, mode(path));
        set(stat, "st_nlink", int.class, tree.linksOf(path));
        set(stat, "st_ino", long.class, FileTree.inodeOf(path));
        set(stat, "st_dev", long.class, DEVICE);
        set(stat, "st_size", long.class, attributes.size());
        setTime(stat, "st_atime", attributes.lastAccessTime());
        setTime(stat, "st_mtime", attributes.lastModifiedTime());
        setTime(stat, "st_ctime", attributes.lastModifiedTime());
        setTime(stat, "st_birthtime", attributes.creationTime());
    }

    private static void setTime(Object stat, String field, FileTime time) {
        Instant instant = time.toInstant();
        set(stat, field + "_sec", long.class, instant.getEpochSecond());
        set(stat, field + "_nsec", long.class, instant.getNano());
    }

    static Object fileKey(int inode) {
        Object key = JdkAccess.call(ALLOCATE, FILE_KEY);
        set(key, "st_dev", long.class, DEVICE);
        set(key, "st_ino", long.class, inode);
        return key;
    }

    /** The file that a view of attributes is of. */
    static Path placeOf(Object view, ProcessFiles files) throws IOException {
        Object path = JdkAccess.field(VIEW, "file", JdkAccess.type("sun.nio.fs.UnixPath"))
                .get(view);
        boolean follow =
                (boolean) JdkAccess.field(VIEW, "followLinks", boolean.class).get(view);
        return files.place(PathCalls.nameOf(path), follow);
    }

    private static void set(Object target, String field, Class<?> type, Object value) {
        MethodHandle setter = SETTERS.computeIfAbsent(
                target.getClass().getName() + field, it -> JdkAccess.setter(target.getClass(), field, type));
        JdkAccess.call(setter, target, value);
    }
}
