package dev.replicheck.simnet.program;

import static dev.replicheck.simnet.program.Runs.LIMIT;
import static dev.replicheck.simnet.program.Runs.inWorld;
import static dev.replicheck.simnet.program.Runs.linesOf;
import static dev.replicheck.simnet.program.Runs.millis;
import static dev.replicheck.simnet.program.Runs.outputsOf;
import static dev.replicheck.simnet.program.Runs.print;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.Program;
import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.simnet.internal.choice.Overrides;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.prefs.Preferences;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OutsideSimulation("the programs use files, threads and clocks")
class ProgramDiskTest {
    private static final int SEEDS = 60;

    /** Every state in which a crash after the program's exit leaves the working directory. */
    private static Set<String> afterACrash(Program.Main main) {
        Set<String> states = new TreeSet<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            states.add(afterACrash(seed, Overrides.NONE, main));
        }
        return states;
    }

    private static String afterACrash(long seed, Overrides noise, Program.Main main) {
        return inWorld(seed, noise, world -> {
            Host host = world.host("a");
            Program program = host.launch(main);
            assertThat(program.awaitExit(LIMIT)).as(program::output).isZero();
            host.crash();
            return contentsOf(host.disk().path(""));
        });
    }

    private static String contentsOf(Path folder) {
        try (Stream<Path> all = Files.walk(folder)) {
            List<String> files = new ArrayList<>();
            for (Path path : all.filter(Files::isRegularFile).sorted().toList()) {
                files.add(folder.relativize(path) + "=" + Files.readString(path).replace('\0', '0'));
            }
            return String.join(" ", files);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path forced(String name, String text) throws IOException {
        return Files.writeString(Path.of(name), text, CREATE, SYNC);
    }

    private static void force(String name) throws IOException {
        try (FileChannel channel = FileChannel.open(Path.of(name))) {
            channel.force(true);
        }
    }

    @Test
    @Tag("slow")
    void anUnforcedAppendIsKeptLostTornOrZeros() {
        Program.Main append = () -> Files.writeString(forced("f", "ab"), "cd", APPEND);
        assertThat(afterACrash(append)).containsExactly("f=ab", "f=ab00", "f=abc", "f=abcd");
        assertThat(afterACrash(1, Overrides.CALM, append)).isEqualTo("f=abcd");
    }

    @Test
    void writeForceRenameAndForceTheFolderLosesNothing() {
        assertThat(afterACrash(() -> {
                    forced("f", "old");
                    Files.move(forced("new", "new"), Path.of("f"), ATOMIC_MOVE);
                    force(".");
                }))
                .containsExactly("f=new");
    }

    @Test
    @Tag("slow")
    void aRenameInAFolderThatIsNotForcedMayBeUndone() {
        assertThat(afterACrash(() -> {
                    forced("f", "old");
                    Files.move(forced("new", "new"), Path.of("f"), ATOMIC_MOVE);
                    force("f");
                }))
                .containsExactly("f=new", "f=old new=new");
    }

    @Test
    @Tag("slow")
    void aRenameMayReachTheDiskBeforeTheBytes() {
        assertThat(afterACrash(() -> {
                    Files.move(Files.writeString(Path.of("new"), "n"), forced("f", "old"), ATOMIC_MOVE);
                    force(".");
                }))
                .containsExactly("f=", "f=0", "f=n");
    }

    @Test
    @Tag("slow")
    void foldersLoseTheirChangesInOrderAndApart() {
        assertThat(afterACrash(() -> {
                    Files.createDirectory(Path.of("a"));
                    Files.createDirectory(Path.of("b"));
                    Files.delete(forced("a/old", "x"));
                    Files.createFile(Path.of("a/new"));
                    Files.createFile(Path.of("b/new"));
                    force("b");
                }))
                .containsExactly("a/new= b/new=", "a/old=x b/new=", "b/new=");
    }

    @Test
    @Tag("slow")
    void anOverwriteIsTornOnlyBetweenSectors() {
        Set<String> states = afterACrash(() -> {
            try (RandomAccessFile file =
                    new RandomAccessFile(forced("f", "a".repeat(1024)).toFile(), "rw")) {
                file.writeBytes("b".repeat(1024));
            }
        });
        assertThat(states.stream().map(it -> it.replaceAll("(.)\\1{511}", "$1")))
                .containsExactly("f=aa", "f=ab", "f=ba", "f=bb");
    }

    @Test
    @Tag("slow")
    void storesToAMappingAreSafeOnlyOnceForced() {
        assertThat(afterACrash(() -> {
                    try (FileChannel channel = FileChannel.open(forced("f", "aa"), READ, WRITE)) {
                        MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 2);
                        mapped.put(0, (byte) 'b');
                        mapped.force().put(1, (byte) 'c');
                    }
                }))
                .containsExactly("f=ba", "f=bc");
    }

    @Test
    @Tag("slow")
    void aForceSavesOnlyWhatWasWrittenBeforeItBegan() {
        assertThat(afterACrash(() -> {
                    Path file = Files.writeString(Path.of("f"), "a");
                    Thread forcing = Runs.start("forcing", () -> force("f"));
                    LockSupport.parkNanos(500_000);
                    Files.writeString(file, "b", APPEND);
                    forcing.join();
                }))
                .containsExactly("f=a", "f=a0", "f=ab");
    }

    /** The program makes one range of one file safe, and then a mess around it. */
    @Test
    @Tag("slow")
    void noMixOfUnforcedChangesHarmsWhatWasForced() {
        for (int seed = 0; seed < 100; seed++) {
            String state = afterACrash(seed, Overrides.NONE, () -> {
                Files.createDirectories(Path.of("d/e"));
                try (RandomAccessFile file =
                        new RandomAccessFile(forced("d/e/kept", "k".repeat(700)).toFile(), "rw")) {
                    Random random = new Random();
                    String[] names = {"x", "y", "x/z", "y/z", "d/w", "d/e/v"};
                    for (int i = 0; i < 40; i++) {
                        File name = new File(names[random.nextInt(names.length)]);
                        file.seek(700 + random.nextInt(900));
                        switch (random.nextInt(6)) {
                            case 0 -> name.mkdir();
                            case 1 -> name.delete();
                            case 2 -> name.renameTo(new File(names[random.nextInt(names.length)]));
                            case 3 -> file.setLength(file.getFilePointer());
                            default -> file.writeBytes("m".repeat(random.nextInt(900)));
                        }
                    }
                }
            });
            assertThat(state).matches("d/e/kept=k{700}[m0]*");
        }
    }

    @Test
    void anExitLosesNothingAndFreesLocksForAnotherProcess() {
        String output = inWorld(3, Overrides.NONE, world -> {
            Host host = world.host("a");
            host.launch(() -> {
                FileChannel.open(Path.of("lock"), CREATE, WRITE).lock();
                Files.writeString(Path.of("f"), "kept");
                Files.createFile(Path.of("gone")).toFile().deleteOnExit();
                Thread.sleep(1_000);
                System.exit(0);
            });
            Program second = host.launch(() -> {
                Thread.sleep(100);
                FileChannel channel = FileChannel.open(Path.of("lock"), WRITE);
                print(channel.tryLock());
                print(channel.lock().isValid() + " " + millis() / 100 + " " + contentsOf(Path.of("")));
            });
            second.awaitExit(LIMIT);
            return second.output();
        });
        assertThat(output.lines()).containsExactly("null", "true 10 f=kept lock=");
    }

    @Test
    void aFullDiskRefusesGrowthAndASlowOneTakesTime() {
        String output = inWorld(world -> {
            Host host = world.host("a");
            host.schedule(Duration.ofSeconds(1), host.disk()::fill);
            host.disk().slow(Duration.ofMillis(40));
            Program program = host.launch(() -> {
                Path file = forced("f", "ab");
                print(millis());
                Thread.sleep(2_000);
                Files.writeString(file, "AB", WRITE);
                assertThatThrownBy(() -> Files.writeString(file, "c", APPEND)).hasMessage("No space left on device");
                assertThatThrownBy(() -> Files.createFile(Path.of("g"))).hasMessage("g: No space left on device");
                print(Files.readString(file) + " " + file.toFile().getUsableSpace());
            });
            program.awaitExit(LIMIT);
            return program.output();
        });
        assertThat(output.lines()).containsExactly("81", "AB 0");
    }

    @Test
    void timesNamesAndListingsFollowTheSeed() {
        Set<String> outputs = outputsOf(3, () -> {
            Thread.sleep(5_000);
            print(Files.getLastModifiedTime(Files.createTempFile("a", "")) + " "
                    + Path.of("").toAbsolutePath());
            print(File.createTempFile("bbb", "") + " " + Files.createTempDirectory("c"));
            print(List.of(new File("/tmp").list()));
        });
        assertThat(outputs).hasSize(3).allMatch(it -> it.startsWith("2027-01-01T00:00:05Z /app\n/tmp/bbb"));
    }

    @Test
    void nothingReachesTheRealDisk(@TempDir Path real) throws Exception {
        Path resource = Path.of(Runs.class.getResource("Runs.class").toURI());
        String before = Files.size(resource) + " " + Files.getLastModifiedTime(resource);
        assertThat(linesOf(() -> {
                    print(Files.exists(real) + " " + resource.toFile().delete());
                    Files.writeString(Files.createDirectories(real).resolve("f"), "x");
                    Files.writeString(resource.resolveSibling("beside"), "x");
                    resource.toFile().setLastModified(0);
                    print(Files.readString(Files.writeString(resource, "changed")));
                    print(List.of(resource.getParent().toFile().list())
                            .containsAll(List.of("beside", "Runs$Work.class")));
                    new FileOutputStream(FileDescriptor.out).write("direct\n".getBytes(UTF_8));
                }))
                .containsExactly("false false", "changed", "true", "direct");
        assertThat(real).isEmptyDirectory();
        assertThat(resource.resolveSibling("beside")).doesNotExist();
        assertThat(Files.size(resource) + " " + Files.getLastModifiedTime(resource))
                .isEqualTo(before);
    }

    @Test
    void whatTheDiskCannotDoFailsByName() {
        assertThatThrownBy(() -> linesOf(() -> Preferences.userRoot())).hasMessageContaining("prefs.Preferences");
        Path forTheTest = inWorld(world -> world.host("a").disk().path("f"));
        assertThatThrownBy(() -> linesOf(() -> Files.size(forTheTest)))
                .hasMessageContaining("call Path.of in the lambda");
        assertThatThrownBy(() -> linesOf(() -> FileSystems.getDefault().newWatchService()))
                .hasMessageContaining("FileSystem.newWatchService");
    }
}
