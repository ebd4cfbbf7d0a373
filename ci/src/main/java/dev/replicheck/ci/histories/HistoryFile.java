package dev.replicheck.ci.histories;

import dev.replicheck.testkit.internal.history.HistoryEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Reads a table of operations: a header that names the columns, then one operation a line, with tabs between cells. */
final class HistoryFile {
    private static final List<String> COLUMNS =
            List.of("client", "called", "returned", "operation", "key", "argument", "result");
    private static final String UNKNOWN = "?";

    /** What is wrong with a file. */
    static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1;

        Malformed(String problem) {
            super(problem);
        }

        Malformed(int line, String problem) {
            this("line " + line + ": " + problem);
        }
    }

    /** One operation. {@code returned} is {@link HistoryEntry#NEVER} if its outcome is unknown. */
    record Row(
            int line,
            String client,
            long called,
            long returned,
            String operation,
            String key,
            String argument,
            String result) {
        boolean isUnknown() {
            return returned == HistoryEntry.NEVER;
        }
    }

    private HistoryFile() {}

    static List<Row> read(Path file) throws IOException {
        List<String> lines =
                Files.readString(file).replaceFirst("^\uFEFF", "").lines().toList();
        List<String> header = List.of();
        List<Row> rows = new ArrayList<>();
        for (int line = 1; line <= lines.size(); line++) {
            List<String> cells = Arrays.stream(lines.get(line - 1).split("\t"))
                    .map(HistoryFile::unquoted)
                    .toList();
            if (cells.stream().allMatch(String::isBlank)) {
                continue;
            }
            if (header.isEmpty()) {
                header = header(line, cells);
            } else {
                rows.add(row(line, header, cells));
            }
        }
        if (rows.isEmpty()) {
            throw new Malformed("it has no operations");
        }
        return rows;
    }

    private static List<String> header(int line, List<String> cells) {
        List<String> names =
                cells.stream().map(it -> it.strip().toLowerCase(Locale.ROOT)).toList();
        for (String column : COLUMNS) {
            if (!names.contains(column) || names.indexOf(column) != names.lastIndexOf(column)) {
                throw new Malformed(
                        line,
                        "the header must name \"" + column + "\" once. The columns are " + String.join(", ", COLUMNS)
                                + ", with tabs between them");
            }
        }
        return names;
    }

    private static Row row(int line, List<String> header, List<String> cells) {
        if (cells.stream().skip(header.size()).anyMatch(cell -> !cell.isBlank())) {
            throw new Malformed(line, "it has " + cells.size() + " cells, but the header has " + header.size());
        }
        long called = position(line, "called", cell("called", header, cells).strip());
        String returnedCell = cell("returned", header, cells).strip();
        String result = cell("result", header, cells);
        long returned = returnedCell.equals(UNKNOWN) ? HistoryEntry.NEVER : position(line, "returned", returnedCell);
        if (returned < called) {
            throw new Malformed(line, "it returned at " + returned + ", before its call at " + called);
        }
        boolean noResult = result.strip().equals(UNKNOWN);
        if (returned == HistoryEntry.NEVER && !noResult && !result.isBlank()) {
            throw new Malformed(line, "it never returned, but has the result \"" + result + "\"");
        }
        return new Row(
                line,
                cell("client", header, cells).strip(),
                called,
                noResult ? HistoryEntry.NEVER : returned,
                cell("operation", header, cells).strip().toLowerCase(Locale.ROOT),
                cell("key", header, cells).strip(),
                cell("argument", header, cells),
                result);
    }

    /** Editors drop the tabs at the end of a line, and with them its empty cells. */
    private static String cell(String column, List<String> header, List<String> cells) {
        int index = header.indexOf(column);
        return index < cells.size() ? cells.get(index) : "";
    }

    private static long position(int line, String column, String text) {
        if (!text.matches("\\d{1,18}")) {
            throw new Malformed(line, column + " must be a whole number, but is \"" + text + "\"");
        }
        return Long.parseLong(text);
    }

    /** Spreadsheets may put a cell in quotes, and then double the quotes within it. */
    private static String unquoted(String cell) {
        return cell.length() >= 2 && cell.startsWith("\"") && cell.endsWith("\"")
                ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"")
                : cell;
    }
}
