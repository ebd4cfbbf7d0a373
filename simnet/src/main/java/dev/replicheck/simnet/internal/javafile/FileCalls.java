package dev.replicheck.simnet.internal.javafile;

import static dev.replicheck.simnet.internal.agent.Hook.At.CALL;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.disk.DiskError;
import dev.replicheck.simnet.internal.disk.FileTree;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** The system calls beneath {@link File}, most of which answer a failure with false or zero. */
public final class FileCalls {
    private static final String FILE = "java.io.File";
    private static final String SYSTEM = "java.io.FileSystem";

    // FileSystem's constants.
    private static final int EXISTS = 1;
    private static final int REGULAR = 2;
    private static final int DIRECTORY = 4;
    private static final int HIDDEN = 8;
    private static final int EXECUTE = 1;
    private static final int TOTAL_SPACE = 0;

    private FileCalls() {}

    @Hook(value = SYSTEM + "#hasBooleanAttributes", at = CALL, within = FILE, when = "isOnDisk")
    public static boolean hasAttributes(Object system, File file, int wanted) {
        int kind = ask(0, files -> EXISTS | (attributes(files, file).isDirectory() ? DIRECTORY : REGULAR));
        return ((kind | (file.getName().startsWith(".") ? HIDDEN : 0)) & wanted) == wanted;
    }

    /** Programs run as root, whom only a missing right to execute stops. */
    @Hook(value = SYSTEM + "#checkAccess", at = CALL, within = FILE, when = "isOnDisk")
    public static boolean mayAccess(Object system, File file, int access) {
        return ask(false, files -> isExecutable(find(files, file)) || access != EXECUTE);
    }

    static boolean isExecutable(Path path) throws IOException {
        return Files.isDirectory(path) || (FileTree.modeOf(path) & 0111) != 0;
    }

    @Hook(value = SYSTEM + "#getLastModifiedTime", at = CALL, within = FILE, when = "isOnDisk")
    public static long lastModified(Object system, File file) {
        return ask(0L, files -> attributes(files, file).lastModifiedTime().toMillis());
    }

    @Hook(value = SYSTEM + "#getLength", at = CALL, within = FILE, when = "isOnDisk")
    public static long length(Object system, File file) {
        return ask(0L, files -> attributes(files, file).size());
    }

    @Hook(value = SYSTEM + "#getSpace", at = CALL, within = FILE)
    public static long space(Object system, File file, int kind) {
        return !file.exists() ? 0 : kind == TOTAL_SPACE ? FileTree.CAPACITY : ask(0L, files -> files.disk.freeBytes());
    }

    @Hook(value = SYSTEM + "#getNameMax", at = CALL, within = FILE)
    public static int longestName() {
        return 255;
    }

    @Hook(value = SYSTEM + "#list", at = CALL, within = FILE)
    public static String @Nullable [] list(Object system, File folder) {
        try {
            return ProcessFiles.call(files -> files.list(nameOf(folder)).toArray(new String[0]));
        } catch (IOException e) {
            return null;
        }
    }

    /** Resolves the links in as much of the path as exists. */
    @Hook(value = SYSTEM + "#canonicalize", at = CALL, within = FILE, when = "isOnDisk")
    public static String canonical(Object system, String name) throws IOException {
        return ProcessFiles.call(files -> {
            Path whole = files.tree().path(name);
            Path existing = whole;
            while (!Files.exists(existing) && existing.getParent() != null) {
                existing = existing.getParent();
            }
            String rest = whole.toString().substring(existing.toString().length());
            return files.tree()
                    .path(existing.toRealPath() + "/" + rest)
                    .normalize()
                    .toString();
        });
    }

    @Hook(value = SYSTEM + "#createFileExclusively", at = CALL, within = FILE, when = "isNotMadeByATool")
    public static boolean createFile(Object system, String name) throws IOException {
        try {
            ProcessFiles.run(files -> files.tree().createFile(files.place(name, false), 0666));
            return true;
        } catch (DiskError e) {
            if (e.code() == DiskError.Errno.EEXIST) {
                return false;
            }
            throw e;
        }
    }

    @Hook(value = SYSTEM + "#createDirectory", at = CALL, within = FILE)
    public static boolean createFolder(Object system, File folder) {
        return succeeds(files -> files.tree().createFolder(files.place(nameOf(folder), false), 0777));
    }

    @Hook(value = SYSTEM + "#delete", at = CALL, within = FILE)
    public static boolean delete(Object system, File file) {
        return succeeds(files -> files.delete(nameOf(file)));
    }

    @Hook(value = FILE + "#deleteOnExit", when = "isNotATools")
    public static void deleteOnExit(File file) {
        ProcessFiles.current().deletedOnExit.push(file.getPath());
    }

    @Hook(value = SYSTEM + "#rename", at = CALL, within = FILE)
    public static boolean rename(Object system, File from, File to) {
        return succeeds(files -> files.rename(nameOf(from), nameOf(to)));
    }

    @Hook(value = SYSTEM + "#setLastModifiedTime", at = CALL, within = FILE)
    public static boolean setLastModified(Object system, File file, long millis) {
        return succeeds(
                files -> Files.setLastModifiedTime(files.place(nameOf(file), true), FileTime.fromMillis(millis)));
    }

    @Hook(value = SYSTEM + "#setPermission", at = CALL, within = FILE)
    public static boolean setPermission(Object system, File file, int access, boolean allowed, boolean ownerOnly) {
        int bits = access * (ownerOnly ? 0100 : 0111);
        return succeeds(files -> {
            Path path = files.place(nameOf(file), true);
            FileTree.setMode(path, allowed ? FileTree.modeOf(path) | bits : FileTree.modeOf(path) & ~bits);
        });
    }

    @Hook(value = SYSTEM + "#setReadOnly", at = CALL, within = FILE)
    public static boolean setReadOnly(Object system, File file) {
        return file.setWritable(false, false);
    }

    /** Until JDK 25 the empty path names nothing, and from then on the working directory. */
    private static String nameOf(File file) throws DiskError {
        if (file.getPath().isEmpty() && Runtime.version().feature() < 25) {
            throw new DiskError(DiskError.Errno.ENOENT);
        }
        return file.getPath().isEmpty() ? "." : file.getPath();
    }

    private static Path find(ProcessFiles files, File file) throws IOException {
        return files.find(nameOf(file), true);
    }

    private static BasicFileAttributes attributes(ProcessFiles files, File file) throws IOException {
        return FileTree.attributes(find(files, file));
    }

    private static <T> T ask(T onFailure, ProcessFiles.Call<T> call) {
        try {
            return ProcessFiles.call(call);
        } catch (IOException e) {
            return onFailure;
        }
    }

    private static boolean succeeds(ProcessFiles.Action action) {
        return ask(false, files -> {
            action.on(files);
            return true;
        });
    }

    public static boolean isOnDisk(Object system, Object fileOrName) {
        return ProcessFiles.isOnDisk(fileOrName instanceof File file ? file.getPath() : (String) fileOrName);
    }

    public static boolean isNotMadeByATool(Object system, String name) {
        return !RealFiles.adoptIfAToolMakes(name);
    }

    public static boolean isNotATools(File file) {
        return !RealFiles.isAToolsOwn(file.getPath());
    }
}
