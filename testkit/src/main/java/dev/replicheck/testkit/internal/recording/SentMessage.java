package dev.replicheck.testkit.internal.recording;

import static dev.replicheck.runtime.internal.document.ErrorText.cut;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.replicheck.simnet.internal.trace.Description;
import dev.replicheck.simnet.internal.trace.TraceEvent;
import dev.replicheck.testkit.check.Version;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One message from its sending to its end. Of a large one, only the beginning is kept. */
public final class SentMessage {
    /** What became of it. */
    public enum Fate {
        DELIVERED,
        DELAYED,
        LOST,
        IN_FLIGHT
    }

    private static final int LONGEST_QUOTE = 40;
    private static final int LONGEST_DETAIL = 8_000;
    private static final int MOST_BYTES = 256;
    private static final int MOST_KEYS = 1_000;
    private static final int MOST_CUTS = 4;
    private static final long NEVER = -1;

    private final TraceEvent.Sent sent;
    private final int length;
    private final String name;
    private final String detail;
    private final boolean decoded;
    private List<MessageContent.Item> items = List.of();
    private List<String> keys = List.of();
    private List<String> reasons = List.of();
    private List<String> framing = List.of();
    private Fate fate = Fate.IN_FLIGHT;
    private long end;
    private long arrival = NEVER;
    private boolean background;

    SentMessage(TraceEvent.Sent whole, Description description) {
        length = whole.bytes().length;
        name = nameOf(whole.bytes(), description);
        detail = cut(description.detail(), LONGEST_DETAIL);
        sent = new TraceEvent.Sent(
                whole.time(),
                whole.message(),
                whole.from(),
                whole.to(),
                whole.connection(),
                whole.port(),
                whole.offset(),
                Arrays.copyOf(whole.bytes(), detail.isEmpty() ? Math.min(length, MOST_BYTES) : 0),
                null);
        decoded = description.attachment() instanceof MessageContent;
        if (description.attachment() instanceof MessageContent content) {
            items = content.items();
            background = content.background();
        }
    }

    /** Its sending, with its first bytes if it has no {@link #detail}. */
    public TraceEvent.Sent sent() {
        return sent;
    }

    /** How many bytes it had. */
    public int length() {
        return length;
    }

    /** What its layer calls it, or else its first line if it is text, or else its length. */
    public String name() {
        return name;
    }

    /** Its decoded content, or nothing. */
    public String detail() {
        return detail;
    }

    public Fate fate() {
        return fate;
    }

    /** When it was read or lost. Meaningless while it is in flight. */
    public long end() {
        return end;
    }

    /** When it reached the receiver's socket, if it did. */
    public OptionalLong arrival() {
        return arrival == NEVER ? OptionalLong.empty() : OptionalLong.of(arrival);
    }

    /** Why it was held up or lost, or nothing. */
    public String why() {
        return String.join("; ", reasons);
    }

    /** How the receiver's reads split it or joined it to another. Nothing if its layer decodes it, and so frames it. */
    public String framing() {
        return String.join(", ", framing);
    }

    /** The entities that it is about. */
    public List<String> entities() {
        return items.stream().map(MessageContent.Item::entity).distinct().toList();
    }

    /** The keys that it is known to carry. */
    public List<String> keys() {
        return keys;
    }

    /** Whether it is upkeep or a retry. */
    public boolean isBackground() {
        return background;
    }

    /** The latest version of an entity's state that it holds, if any. */
    public @Nullable Version versionOf(String entity) {
        return items.stream()
                .filter(item -> item.entity().equals(entity))
                .map(MessageContent.Item::version)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    EventArchive.Topic topic() {
        String entity = items.isEmpty() ? null : items.get(0).entity();
        return new EventArchive.Topic(background ? "upkeep" : "message", sent.from(), sent.to(), entity, keys);
    }

    /** Roughly what it takes on the heap. */
    long bytes() {
        return 350L + name.length() + detail.length() + 50L * (items.size() + keys.size());
    }

    /** Whether its layer decoded it, so that its content need not be inferred. */
    boolean isDecoded() {
        return decoded;
    }

    List<MessageContent.Item> items() {
        return items;
    }

    void carries(List<MessageContent.Item> inferred) {
        items = inferred;
    }

    void addKeys(List<String> more) {
        keys = union(keys, more.size() > MOST_KEYS ? List.copyOf(more.subList(0, MOST_KEYS)) : more);
    }

    void markAsRetry() {
        background = true;
    }

    void delayed(String reason) {
        if (fate == Fate.IN_FLIGHT) {
            reasons = union(reasons, List.of(reason));
        }
    }

    void arrived(long time) {
        if (fate == Fate.IN_FLIGHT && arrival == NEVER) {
            arrival = time;
        }
    }

    void reframed(long offset) {
        if (!decoded) {
            String how = offset == 0 ? "read together with the one before" : "split after byte " + offset;
            framing = union(framing, List.of(framing.size() < MOST_CUTS ? how : "and again"));
        }
    }

    void delivered(long time) {
        if (fate == Fate.IN_FLIGHT) {
            fate = reasons.isEmpty() ? Fate.DELIVERED : Fate.DELAYED;
            end = time;
        } else {
            reasons = union(reasons, List.of("duplicated"));
        }
    }

    void lost(long time, String reason) {
        if (fate == Fate.IN_FLIGHT) {
            fate = Fate.LOST;
            end = time;
            reasons = union(reasons, List.of(reason));
        }
    }

    /** Shares a list where it can, since one publication's keys go into a message for each receiver. */
    private static List<String> union(List<String> some, List<String> more) {
        if (some.isEmpty() || some.equals(more)) {
            return some.isEmpty() ? more : some;
        }
        return Stream.concat(some.stream(), more.stream()).distinct().toList();
    }

    private static String nameOf(byte[] bytes, Description description) {
        if (!description.name().equals(bytes.length + " bytes")) {
            return description.name();
        }
        String text = new String(bytes, 0, Math.min(bytes.length, LONGEST_QUOTE), ISO_8859_1);
        String line = text.lines().findFirst().orElse("");
        if (line.isBlank() || !line.chars().allMatch(character -> character >= ' ' && character <= '~')) {
            return description.name();
        }
        return '"' + line + (bytes.length > line.length() + "\r\n".length() ? "...\"" : "\"");
    }
}
