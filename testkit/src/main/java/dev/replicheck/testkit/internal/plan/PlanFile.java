package dev.replicheck.testkit.internal.plan;

import static dev.replicheck.testkit.internal.plan.ValueJson.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.replicheck.simnet.internal.choice.NoiseWindow;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A plan as JSON, with one step to a line.
 *
 * @param test the test that it belongs to, as {@code package.Class#method}
 * @param failure the identity of the failure that it led to
 */
public record PlanFile(String test, String failure, Plan plan) {
    /** Version 2 added {@code ends}, and 3 {@code jdk}. A plan is written in the first version that can hold it. */
    public static final int VERSION = 3;

    public static final int MAX_BYTES = 64 << 20;

    private static final String FORMAT = "replicheck-plan";
    private static final List<String> FIELDS =
            List.of("format", "version", "test", "failure", "seed", "jdk", "shape", "noise", "ends", "steps");
    private static final List<String> STEP_FIELDS =
            List.of("exploration", "at", "moment", "subject", "occurrence", "countingFrom", "plus", "step", "with");
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(2 * Arguments.MAX_DEPTH + 8)
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build();

    /** Apart, since it loads hundreds of classes that a test which only writes its failure has no use for. */
    private static final class TreeReader {
        static final ObjectMapper MAPPER =
                new ObjectMapper(JSON.copy()).enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    /** Reads a file, or throws a {@link PlanMismatch} that names it and says what is wrong. */
    public static PlanFile read(Path file) {
        String refusal = "Cannot replay " + file.toAbsolutePath() + ": ";
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new IllegalArgumentException("it is over the limit of 64 MiB");
            }
            return parse(TreeReader.MAPPER.readTree(Files.readAllBytes(file)));
        } catch (NoSuchFileException e) {
            throw new PlanMismatch(refusal + "there is no such file.", e);
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            String problem = e.getOriginalMessage().replaceFirst(" \\((start marker|for \\w+ starting) at .*", "");
            throw new PlanMismatch(refusal + "it is cut short or is not JSON" + line + " (" + problem + ").", e);
        } catch (IOException | IllegalArgumentException | DateTimeException e) {
            throw new PlanMismatch(refusal + e.getMessage() + ".", e);
        }
    }

    public String toJson() {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text).setRootValueSeparator(null)) {
            json.writeRaw("{\n  \"format\": ");
            json.writeString(FORMAT);
            onNewLine(json, "version")
                    .writeNumber(plan.jdk() != 0 ? 3 : plan.ends().isEmpty() ? 1 : 2);
            onNewLine(json, "test").writeString(test);
            onNewLine(json, "failure").writeString(failure);
            onNewLine(json, "seed").writeString(Seeds.format(plan.seed()));
            if (plan.jdk() != 0) {
                onNewLine(json, "jdk").writeNumber(plan.jdk());
            }
            onNewLine(json, "shape").writeStartObject();
            for (Map.Entry<String, Integer> choice : plan.shape().entrySet()) {
                json.writeNumberField(choice.getKey(), choice.getValue());
            }
            json.writeEndObject();
            writeNoise(onNewLine(json, "noise"));
            if (!plan.ends().isEmpty()) {
                onNewLine(json, "ends").writeStartObject();
                for (Map.Entry<Integer, Long> end : plan.ends().entrySet()) {
                    json.writeStringField(end.getKey().toString(), Times.exact(end.getValue()));
                }
                json.writeEndObject();
            }
            onNewLine(json, "steps").writeRaw('[');
            for (int i = 0; i < plan.steps().size(); i++) {
                json.writeRaw(i == 0 ? "\n    " : ",\n    ");
                write(json, plan.steps().get(i));
            }
            json.writeRaw("\n  ]\n}\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static JsonGenerator onNewLine(JsonGenerator json, String field) throws IOException {
        json.writeRaw(",\n  \"" + field + "\": ");
        return json;
    }

    private void writeNoise(JsonGenerator json) throws IOException {
        if (plan.noise() == null) {
            json.writeString("all");
            return;
        }
        json.writeStartObject();
        for (Map.Entry<String, List<Integer>> stream : plan.noiseByStream().entrySet()) {
            int[] windows =
                    stream.getValue().stream().mapToInt(Integer::intValue).toArray();
            json.writeFieldName(stream.getKey());
            json.writeArray(windows, 0, windows.length);
        }
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, PlannedStep step) throws IOException {
        json.writeStartObject();
        if (step.exploration() > 0) {
            json.writeNumberField("exploration", step.exploration());
        }
        Trigger.Moment moment = step.trigger().moment();
        if (moment != null) {
            json.writeStringField("moment", moment.kind());
            json.writeStringField("subject", moment.subject());
            json.writeNumberField("occurrence", moment.occurrence());
            if (moment.offset() != 0) {
                json.writeStringField("plus", Times.exact(moment.offset()));
            }
        }
        long after = step.trigger().after();
        if (moment == null || after != 0) {
            json.writeStringField(moment == null ? "at" : "countingFrom", Times.exact(after));
        }
        json.writeStringField("step", step.name());
        json.writeFieldName("with");
        ValueJson.writeAll(json, step.arguments().stream().map(Argument::value).toList());
        json.writeEndObject();
    }

    private static PlanFile parse(JsonNode root) {
        if (!root.path("format").asText().equals(FORMAT)) {
            throw new IllegalArgumentException(root.isMissingNode() ? "it is empty" : "it is not a Replicheck plan");
        }
        int version = integer(root.path("version"), "version", 1);
        if (version > VERSION) {
            throw new IllegalArgumentException("it has version " + version + ", and this Replicheck reads up to "
                    + VERSION + ". Upgrade Replicheck");
        }
        refuseUnknownFields(root, FIELDS);
        Plan plan = Plan.of(Seeds.parse(text(root, "seed")));
        if (root.has("jdk")) {
            plan = plan.onJdk(integer(root.path("jdk"), "jdk", 1));
        }
        for (Map.Entry<String, JsonNode> choice : object(root, "shape").properties()) {
            plan = plan.withChoice(choice.getKey(), integer(choice.getValue(), choice.getKey(), Integer.MIN_VALUE));
        }
        if (!root.path("noise").asText().equals("all")) {
            List<NoiseWindow> windows = new ArrayList<>();
            for (Map.Entry<String, JsonNode> stream : object(root, "noise").properties()) {
                array(root.path("noise"), stream.getKey())
                        .forEach(index -> windows.add(new NoiseWindow(stream.getKey(), integer(index, "noise", 0))));
            }
            plan = plan.withNoise(windows);
        }
        if (root.has("ends")) {
            for (Map.Entry<String, JsonNode> end : object(root, "ends").properties()) {
                String index = end.getKey();
                if (!index.matches("\\d{1,9}")) {
                    throw new IllegalArgumentException("in \"ends\", \"" + index + "\" is not an exploration's number");
                }
                plan = plan.withEnd(Integer.parseInt(index), Times.parse(text(root.path("ends"), index)));
            }
        }
        List<PlannedStep> steps = new ArrayList<>();
        for (JsonNode step : array(root, "steps")) {
            try {
                steps.add(readStep(step));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("in step " + (steps.size() + 1) + ", " + e.getMessage(), e);
            }
        }
        return new PlanFile(text(root, "test"), text(root, "failure"), plan.withSteps(steps));
    }

    private static PlannedStep readStep(JsonNode step) {
        refuseUnknownFields(step, STEP_FIELDS);
        Trigger trigger = step.has("moment")
                ? new Trigger(
                        timeOrZero(step, "countingFrom"),
                        new Trigger.Moment(
                                text(step, "moment"),
                                text(step, "subject"),
                                integer(step.path("occurrence"), "occurrence", 1),
                                timeOrZero(step, "plus")))
                : Trigger.at(Times.parse(text(step, "at")));
        return new PlannedStep(
                step.has("exploration") ? integer(step.path("exploration"), "exploration", 0) : 0,
                trigger,
                text(step, "step"),
                ValueJson.readAll(array(step, "with")).stream()
                        .map(Argument::of)
                        .toList());
    }

    private static long timeOrZero(JsonNode step, String field) {
        return step.has(field) ? Times.parse(text(step, field)) : 0;
    }

    private static int integer(JsonNode node, String field, int least) {
        if (!node.isInt() || node.intValue() < least) {
            throw new IllegalArgumentException("\"" + field + "\" is missing or is not a fitting whole number");
        }
        return node.intValue();
    }

    private static JsonNode object(JsonNode parent, String field) {
        return ValueJson.field(parent, field, JsonNode::isObject, "an object");
    }

    private static JsonNode array(JsonNode parent, String field) {
        return ValueJson.field(parent, field, JsonNode::isArray, "a list");
    }

    private static void refuseUnknownFields(JsonNode node, List<String> known) {
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            if (!known.contains(field.getKey())) {
                throw new IllegalArgumentException("\"" + field.getKey() + "\" is not one of " + known);
            }
        }
    }
}
