package dev.replicheck.simnet.internal.javafile;

import static dev.replicheck.simnet.internal.agent.Hook.At.BEFORE;
import static dev.replicheck.simnet.internal.agent.Hook.At.OUTSIDE;
import static dev.replicheck.simnet.internal.agent.Hook.At.READ;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.replicheck.simnet.internal.agent.Hook;
import dev.replicheck.simnet.internal.agent.JdkAccess;
import dev.replicheck.simnet.internal.disk.SimDisk;
import dev.replicheck.simnet.internal.program.ProgramThread;
import java.io.File;
import java.lang.invoke.VarHandle;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a JVM knows of files and each process must have for itself, and the calls that the disk cannot stand in for. */
@SuppressWarnings("DoNotCallSuggester") // the JDK calls them
public final class FileDefaults {
    private static final String WINDOWS = "sun.nio.fs.WindowsFileSystemProvider";
    private static final String ARCHIVE = "java.util.zip.ZipFile$Source$Key";
    private static final VarHandle ARCHIVE_ATTRIBUTES =
            JdkAccess.field(JdkAccess.type(ARCHIVE), "attrs", BasicFileAttributes.class);

    private FileDefaults() {}

    @Hook(value = "sun.nio.fs.UnixFileSystem#defaultDirectory", optional = true)
    public static byte[] workingDirectory() {
        return SimDisk.WORKING_DIRECTORY.getBytes(UTF_8);
    }

    @Hook(value = "java.io.UnixFileSystem#resolve", optional = true)
    public static String absolute(Object system, File file) {
        return file.isAbsolute() ? file.getPath() : new File(SimDisk.WORKING_DIRECTORY, file.getPath()).getPath();
    }

    @Hook("java.io.File$TempDirectory#location")
    public static File temporaryFolder() {
        return new File(SimDisk.TEMPORARY_DIRECTORY);
    }

    @Hook(value = "java.nio.file.TempFileHelper#tmpdir", at = READ)
    public static Path temporaryFolder(Path real) {
        return Path.of(SimDisk.TEMPORARY_DIRECTORY);
    }

    /** The JDK shares an open archive among all who open a file of that inode and time, even in another run. */
    @Hook(value = ARCHIVE + "#equals", when = "isOnADisk")
    public static boolean isSameArchive(Object key, @Nullable Object other) {
        return key == other;
    }

    public static boolean isOnADisk(Object key) {
        Object file = ((BasicFileAttributes) ARCHIVE_ATTRIBUTES.get(key)).fileKey();
        return String.valueOf(file).contains("dev=" + Long.toHexString(UnixStructures.DEVICE));
    }

    /** These read real files, and keep what they find for the whole JVM. */
    @Hook(value = "jdk.internal.loader.URLClassPath#getLoader", at = OUTSIDE)
    @Hook(value = "jdk.internal.platform.CgroupMetrics#getInstance", at = OUTSIDE, optional = true)
    @Hook(value = "sun.nio.fs.MimeTypesFileTypeDetector#loadMimeTypes", at = OUTSIDE, optional = true)
    @Hook(value = "java.nio.file.spi.FileSystemProvider#installedProviders", at = OUTSIDE)
    public static void onceForTheJvm() {}

    @Hook(value = "sun.nio.fs.AbstractWatchService#<init>", at = BEFORE)
    public static void watch() {
        throw ProgramThread.require().escape("FileSystem.newWatchService");
    }

    /** They are the whole JVM's, and a real thread saves them. */
    @Hook(value = "java.util.prefs.Preferences#userRoot", at = BEFORE)
    @Hook(value = "java.util.prefs.Preferences#systemRoot", at = BEFORE)
    public static void preferences() {
        throw ProgramThread.require().escape("java.util.prefs.Preferences");
    }

    @Hook(value = "sun.nio.fs.UnixPath#openForAttributeAccess", at = BEFORE, optional = true)
    public static void extendedAttributes() {
        throw ProgramThread.require().escape("a view of a file's \"user\" or \"dos\" attributes");
    }

    @Hook(value = WINDOWS + "#createDirectory", at = BEFORE, optional = true)
    @Hook(value = WINDOWS + "#createLink", at = BEFORE, optional = true)
    @Hook(value = WINDOWS + "#createSymbolicLink", at = BEFORE, optional = true)
    @Hook(value = WINDOWS + "#implDelete", at = BEFORE, optional = true)
    @Hook(value = WINDOWS + "#copy", at = BEFORE, optional = true)
    @Hook(value = WINDOWS + "#move", at = BEFORE, optional = true)
    public static void changeOnWindows() {
        throw ProgramThread.require().escape("java.nio.file to change a file on Windows");
    }

    @Hook(value = "sun.nio.fs.WindowsChannelFactory$Flags#toFlags", at = BEFORE, optional = true)
    public static void openOnWindows(Set<? extends OpenOption> options) {
        if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
            changeOnWindows();
        }
    }
}
