package dev.replicheck.simnet.internal.javafile;

import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.disk.DiskError;
import dev.replicheck.simnet.internal.disk.FileTree;
import dev.replicheck.simnet.internal.javanet.JdkInternals;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The private objects and numbers in which the JDK's Unix code takes a system call's results. */
final class UnixStructures {
    private static final String CONSTANTS = "sun.nio.fs.UnixConstants";
    private static final Class<?> VIEW = JdkAccess.type("sun.nio.fs.UnixFileAttributeViews$Basic");
    private static final Class<?> FILE_KEY = JdkAccess.type("sun.nio.ch.FileKey");
    private static final MethodHandle ALLOCATE = JdkAccess.unsafe("allocateInstance", Object.class, Class.class);
    private static final MethodHandle NEW_FAILURE =
            JdkAccess.constructor(JdkAccess.type("sun.nio.fs.UnixException"), int.class);
    private static final Map<String, MethodHandle> SETTERS = new ConcurrentHashMap<>();
    private static final Map<String, Integer> NUMBERS = new ConcurrentHashMap<>();

    /** No real device has it. */
    static final long DEVICE = -2;

    /** Later JDKs return the error's number instead. */
    static final boolean ACCESS_THROWS = Arrays.stream(
                    JdkAccess.type("sun.nio.fs.UnixNativeDispatcher").getDeclaredMethods())
            .anyMatch(method -> method.getName().equals("access") && method.getReturnType() == void.class);

    private UnixStructures() {}

    private static int number(String name) {
        return NUMBERS.computeIfAbsent(name, it -> JdkInternals.constant(CONSTANTS, it));
    }

    static int errno(DiskError error) {
        return number(error.code().name());
    }

    /** The words for a {@code UnixException}, or null if the disk never fails like that. */
    static @Nullable String textOf(Object failure) {
        int errno = (int) JdkAccess.field(failure.getClass(), "errno", int.class).get(failure);
        for (DiskError.Code code : DiskError.Code.values()) {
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

    static Set<OpenOption> options(int flags) {
        Set<OpenOption> options = new HashSet<>();
        Map.<String, OpenOption>of(
                        "O_WRONLY", StandardOpenOption.WRITE,
                        "O_RDWR", StandardOpenOption.WRITE,
                        "O_APPEND", StandardOpenOption.APPEND,
                        "O_CREAT", StandardOpenOption.CREATE,
                        "O_EXCL", StandardOpenOption.CREATE_NEW,
                        "O_TRUNC", StandardOpenOption.TRUNCATE_EXISTING,
                        "O_SYNC", StandardOpenOption.SYNC,
                        "O_DSYNC", StandardOpenOption.SYNC,
                        "O_NOFOLLOW", LinkOption.NOFOLLOW_LINKS)
                .forEach((name, option) -> {
                    if ((flags & number(name)) != 0) {
                        options.add(option);
                    }
                });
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
        set(stat, field + "_sec", long.class, time.toInstant().getEpochSecond());
        set(stat, field + "_nsec", long.class, time.toInstant().getNano());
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
