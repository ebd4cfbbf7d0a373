package dev.replicheck.ci.histories;

import dev.replicheck.ci.histories.HistoryFile.Malformed;
import dev.replicheck.testkit.internal.history.HistoryVerdict;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Prints a verdict for each file. It exits with 0 if all have one, 1 if one is undecided, and 2 if one cannot be read. */
public final class Histories {
    private static final int UNDECIDED = 1;
    private static final int BAD_INPUT = 2;
    private static final String USAGE = """
            Usage: ci/histories FILE...
            Prints "NAME valid" or "NAME invalid" for each history. docs/maintaining.md has the format.""";

    private Histories() {}

    public static void main(String[] args) {
        System.exit(run(List.of(args), System.out, System.err));
    }

    static int run(List<String> files, PrintStream out, PrintStream err) {
        if (files.isEmpty() || files.contains("--help")) {
            (files.isEmpty() ? err : out).println(USAGE);
            return files.isEmpty() ? BAD_INPUT : 0;
        }
        int status = 0;
        for (String name : files) {
            Path file = Path.of(name);
            try {
                HistoryVerdict<?> verdict = judge(file);
                if (verdict instanceof HistoryVerdict.Undecided) {
                    out.println(file.getFileName() + " undecided");
                    status = Math.max(status, UNDECIDED);
                } else {
                    out.println(file.getFileName() + (verdict instanceof HistoryVerdict.Valid ? " valid" : " invalid"));
                }
            } catch (Malformed | IOException e) {
                err.println(
                        name + ": " + (e instanceof CharacterCodingException ? "save it as UTF-8" : e.getMessage()));
                status = BAD_INPUT;
            }
        }
        return status;
    }

    private static HistoryVerdict<?> judge(Path file) throws IOException {
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw new Malformed("it is not a file that can be read");
        }
        String name = file.getFileName().toString();
        if (name.startsWith("etcd-")) {
            return FileModels.register(HistoryFile.read(file));
        } else if (name.startsWith("kv-")) {
            return FileModels.texts(HistoryFile.read(file));
        }
        throw new Malformed("its name must start with etcd- or kv-, to say which model it is of");
    }
}
