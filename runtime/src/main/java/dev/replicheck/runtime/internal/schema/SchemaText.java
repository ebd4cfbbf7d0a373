package dev.replicheck.runtime.internal.schema;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.schema.Declaration.Head;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The text of declarations, which is the same in schema files, hellos and records. It may come from a hostile client.
 *
 * <pre>
 * replicheck schema 1
 * component Hero; formerly Knight; version 2
 *   variable gold: Integer; saved; for OWNER
 *   map bag: Integer =&gt; Stack(item: Integer, count: Integer)
 * end
 * </pre>
 *
 * <p>Each line is a kind, a name, a member's {@link Shape}s, and clauses. A clause that has no meaning here is a trait. A
 * character that would break a line up is a percent sign and two hexadecimal digits. Indents, blank lines and lines that
 * begin with {@code #} mean nothing.
 */
public final class SchemaText {
    private static final String HEADER = "replicheck schema ";
    private static final String VERSION = "1";
    private static final String END = "end";
    private static final char NO_BREAK_SPACE = 0xA0;

    private final List<Declaration> declarations = new ArrayList<>();
    private final List<DeclaredMember> members = new ArrayList<>();
    private @Nullable Head head;
    private boolean begun;
    private boolean ended;

    private SchemaText() {}

    /** Puts the texts of declarations between the first and the last line. */
    static String document(CharSequence body) {
        return HEADER + VERSION + "\n" + body + END + "\n";
    }

    /** Returns the document of what declarations say about saved state. */
    public static byte[] savedPartOf(List<Declaration> declarations) {
        String text = "";
        for (int i = 0; i < declarations.size(); i++) {
            String part = declarations.get(i).savedText();
            if (!part.isEmpty() && declarations.indexOf(declarations.get(i)) == i) {
                text = text.concat(part);
            }
        }
        return document(text).getBytes(StandardCharsets.UTF_8);
    }

    /** Reads a whole document, or throws {@link MalformedDataException} with the number of the line. */
    public static List<Declaration> parse(String document) {
        SchemaText reader = new SchemaText();
        List<String> lines = document.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            try {
                reader.read(lines.get(i).replace(NO_BREAK_SPACE, ' ').strip());
            } catch (MalformedDataException | IllegalArgumentException e) {
                throw new MalformedDataException("line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        if (!reader.ended) {
            throw new MalformedDataException("it is cut short: its last line is not '" + END + "'");
        }
        return reader.declarations;
    }

    static String of(Head head, List<DeclaredMember> members) {
        StringBuilder out = new StringBuilder(head.kind().word()).append(' ').append(escapeName(head.name()));
        names("formerly", head.formerly(), out);
        out.append(head.version() == 1 ? "" : "; version " + head.version());
        names("unlike", head.unlike(), out);
        traits(head.traits(), out);
        for (DeclaredMember member : members) {
            out.append("  ").append(member.kind().word()).append(' ').append(escapeName(member.name()));
            out.append(member.shapes().isEmpty() ? "" : ": ").append(member.shapesText());
            out.append(member.saved() ? "; saved" : "");
            names("formerly", member.formerly(), out);
            out.append(member.audience() == Audience.EVERYONE ? "" : "; for " + member.audience());
            traits(member.traits(), out);
        }
        return out.toString();
    }

    private static void names(String clause, List<String> names, StringBuilder out) {
        out.append(names.isEmpty() ? "" : "; " + clause);
        for (String name : names) {
            out.append(' ').append(escapeName(name));
        }
    }

    private static void traits(List<String> traits, StringBuilder out) {
        for (String trait : traits) {
            out.append("; ").append(escape(trait, "%;"));
        }
        out.append('\n');
    }

    private void read(String line) {
        if (line.isEmpty() || line.startsWith("#")) {
            return;
        }
        if (!begun) {
            begin(line);
        } else if (ended) {
            throw new MalformedDataException("nothing may follow '" + END + "'");
        } else if (line.equals(END)) {
            closeDeclaration();
            ended = true;
        } else {
            readEntry(line);
        }
    }

    private void begin(String line) {
        String words = line.replaceAll("\\s+", " ");
        if (!words.startsWith(HEADER)) {
            throw new MalformedDataException("a schema begins with '" + HEADER + VERSION + "'");
        }
        if (!words.equals(HEADER + VERSION)) {
            throw new MalformedDataException("it has format version " + words.substring(HEADER.length())
                    + ", and this release reads " + VERSION);
        }
        begun = true;
    }

    private void readEntry(String line) {
        List<String> clauses = new ArrayList<>();
        for (String clause : line.split(";", -1)) {
            if (clause.isBlank()) {
                throw new MalformedDataException("a clause is empty");
            }
            clauses.add(clause.strip());
        }
        String[] subject = clauses.remove(0).split(":", 2);
        String[] words = subject[0].strip().split("\\s+", -1);
        Declaration.Kind declared = find(Declaration.Kind.values(), Declaration.Kind::word, words[0]);
        DeclaredMember.Kind kind = find(DeclaredMember.Kind.values(), DeclaredMember.Kind::word, words[0]);
        List<String> formerly = take("formerly", clauses);
        if (words.length == 2 && declared != null && subject.length == 1) {
            closeDeclaration();
            List<String> version = take("version", clauses);
            int number = version.isEmpty() ? 1 : Integer.parseInt(String.join(" ", version));
            head = new Head(declared, unescape(words[1]), formerly, number, take("unlike", clauses), traits(clauses));
        } else if (words.length == 2 && kind != null && head != null) {
            List<Shape> shapes = subject.length == 1
                    ? List.of()
                    : Arrays.stream(subject[1].split("=>", -1))
                            .map(Shape::parse)
                            .toList();
            int needed = kind == DeclaredMember.Kind.MAP ? 2 : kind == DeclaredMember.Kind.VALUE ? 0 : 1;
            if (kind != DeclaredMember.Kind.RPC && shapes.size() != needed) {
                throw new MalformedDataException(
                        "a " + kind.word() + " has " + needed + " shapes, not " + shapes.size());
            }
            boolean saved = clauses.remove("saved");
            List<String> audience = take("for", clauses);
            members.add(new DeclaredMember(
                    kind,
                    unescape(words[1]),
                    formerly,
                    shapes,
                    saved,
                    audience.isEmpty() ? Audience.EVERYONE : audienceNamed(String.join(" ", audience)),
                    traits(clauses)));
        } else {
            throw new MalformedDataException("expected a component, chunk or level, or one of its members, but found '"
                    + line.substring(0, Math.min(line.length(), 60)) + "'");
        }
    }

    private static Audience audienceNamed(String name) {
        Audience audience = find(Audience.values(), Audience::name, name);
        if (audience == null) {
            throw new MalformedDataException("'" + name + "' is none of " + Arrays.toString(Audience.values()));
        }
        return audience;
    }

    private void closeDeclaration() {
        if (head != null) {
            declarations.add(new Declaration(head, members));
            members.clear();
        }
    }

    private static <K> @Nullable K find(K[] kinds, Function<K, String> wordOf, String word) {
        return Arrays.stream(kinds)
                .filter(kind -> wordOf.apply(kind).equals(word))
                .findFirst()
                .orElse(null);
    }

    /** Removes the clause that begins with a word, and returns its other words. */
    private static List<String> take(String word, List<String> clauses) {
        for (int i = 0; i < clauses.size(); i++) {
            String[] words = clauses.get(i).split("\\s+", -1);
            if (words[0].equals(word)) {
                clauses.remove(i);
                return Arrays.stream(words).skip(1).map(SchemaText::unescape).toList();
            }
        }
        return List.of();
    }

    private static List<String> traits(List<String> clauses) {
        return clauses.stream().map(SchemaText::unescape).toList();
    }

    private static String escapeName(String name) {
        return escape(name, "%;: ");
    }

    private static String escape(String text, String marks) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next == NO_BREAK_SPACE || marks.indexOf(next) >= 0) {
                out.append('%').append(HexFormat.of().toHexDigits((byte) next));
            } else {
                out.append(next);
            }
        }
        return out.toString();
    }

    private static String unescape(String text) {
        StringBuilder out = new StringBuilder();
        int next = 0;
        for (int mark = text.indexOf('%'); mark >= 0; mark = text.indexOf('%', next)) {
            if (mark + 3 > text.length()) {
                throw new MalformedDataException("a percent sign needs two hexadecimal digits");
            }
            out.append(text, next, mark).append((char) HexFormat.fromHexDigits(text, mark + 1, mark + 3));
            next = mark + 3;
        }
        return out.append(text, next, text.length()).toString();
    }
}
