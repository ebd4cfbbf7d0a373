package dev.replicheck.specs.entity;

import static dev.replicheck.specs.entity.Parts.library;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("E5")
@Tag("E6")
class BadFilesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "Health": {"max": 0}                   | hull/Health.max: must be from 1 to 1000 but is 0
            "Health": {"max": [1]}                 | hull/Health.max: expected a whole number but found a list
            "Health": {"max": null}                | hull/Health.max: expected a whole number but found null
            "Health": {"max": 1, "max": 2}         | hull/Health: 'max' appears twice
            "Health": {"mxa": 1}                   | hull/Health: unknown field 'mxa'; did you mean 'max'?
            "Helth": {}                            | hull: unknown component 'Helth'; did you mean 'Health'?
            "Health": 5                            | hull/Health: expected named fields but found '5'
            "Health": {"preventOverride": ["nax"]} | hull/Health: unknown field 'nax'; did you mean 'max'?
            "Health": {"forceOverride": ["max"]}   | hull/Health.max: is forced, so it needs a value
            "Turret": {"arc": {"from": 2, "to": 1}}| hull/Turret.arc: it must not end before it starts
            "Turret": {"guards": "hul"}            | hull/Turret.guards: unknown entity 'hul'; did you mean 'hull'?
            "Turret": {"guards": "hull"}           | hull/Turret.guards: 'hull' has no Health
            "Everything": {"route": [{"name": ""}]}| hull/Everything.route[0]: needs 'at'
            "Engine": {"version": 4}               | hull/Engine: saved at version 4, but this build reads only up to version 3
            "Engine": {"thrust": "x"}              | hull/Engine.thrust: expected a whole number but found 'x' (after converting from version 1 to 3)
            """)
    void aJsonErrorNamesFileLineAndField(String component, String message) {
        String file = "{\"entities\": {\n\"hull\": {\n" + component + "\n}}}";

        assertThatThrownBy(() -> library("ships/a.json", file).load("ships/a"))
                .isInstanceOf(InvalidDataException.class)
                .hasMessage("ships/a.json:3: " + message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <Health max="0"/>                   | hull/Health.max: must be from 1 to 1000 but is 0
            <Health max="1"><max>2</max></Health> | hull/Health: 'max' appears twice
            <Health max="1">2</Health>          | <Health> has fields, so it cannot also hold the text '2'
            <Turret><muzzle w="1"/></Turret>    | hull/Turret.muzzle: unknown field 'w'; expected one of x, y, z
            <Everything route="a"/>             | hull/Everything.route: expected a list but found 'a'
            <Everything><route><quay/></route></Everything> | hull/Everything.route: expected <item> but found <quay>
            <Transform parent="hull"/>          | hull/Transform.parent: makes it its own ancestor
            <Health></Turret>                   | not valid XML: Unexpected close tag </Turret>; expected </Health>.
            """)
    void anXmlErrorNamesFileLineAndField(String component, String message) {
        String file = "<slice>\n<entity name=\"hull\">\n" + component + "\n</entity></slice>";

        assertThatThrownBy(() -> library("a.xml", file).load("a")).hasMessage("a.xml:3: " + message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.json | ` `                                      | a.json: the file is empty
            a.json | {"entities": {                           | a.json:1: not valid JSON: Unexpected end-of-input
            a.json | {} {}                                    | a.json:1: more follows the end of the document
            a.json | {"format": 2, "layers": {}}              | a.json:1: format: this build reads only up to format 1
            a.json | {"entites": {}}                          | a.json:1: unknown field 'entites'; did you mean 'entities'?
            a.json | {"entities": {"a/b": {}}}                | a.json:1: 'a/b' is not a valid name
            a.json | {"instances": {"x": {}}}                 | a.json:1: x: an instance needs 'slice'
            a.json | {"instances": {"x": {"slice": "b"}}}     | a.json:1: there is no b.json, .xml or .cbor
            a.json | {"instances": {"x": {"slice": "../b"}}}  | a.json:1: '../b' is not a valid slice name
            a.xml  | <level/>                                 | a.xml:1: expected <slice> but found <level>
            a.xml  | <slice><entity/></slice>                 | a.xml:1: <entity> needs the attribute 'name'
            """)
    void aBrokenDocumentIsRefusedWithItsCause(String file, String text, String message) {
        assertThatThrownBy(() -> library(file, text).load("a"))
                .isInstanceOf(InvalidDataException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void aRecordThatItsDefaultsMakeInvalidIsRefusedWhenItIsCreated() {
        Slice slice = library(
                        "a.xml", "<slice><entity name='hull'><Turret>\n<arc from='90'/></Turret></entity></slice>")
                .load("a");

        assertThatThrownBy(() -> Parts.instantiate(slice))
                .hasMessage("a.xml:2: hull/Turret.arc: it must not end before it starts");
    }

    @Test
    void aSettingWithoutADefaultMustBeGiven() {
        Slice slice = SliceLibrary.ofTexts(
                        ComponentTypes.of(Sign.class),
                        Map.of("a.xml", "<slice><entity name='post'>\n<Sign/></entity></slice>"))
                .load("a");

        assertThatThrownBy(() -> Parts.instantiate(slice))
                .hasMessage("a.xml:2: post/Sign.text: needs a value, and has no default");
    }

    @Test
    void xmlReadsNoExternalEntity(@TempDir Path folder) throws IOException {
        Path outside = Files.writeString(folder.resolve("max.txt"), "7");
        String file = "<!DOCTYPE slice [<!ENTITY max SYSTEM '" + outside.toUri() + "'>]>"
                + "<slice><entity name='hull'><Health><max>&max;</max></Health></entity></slice>";

        assertThatThrownBy(() -> library("a.xml", file).load("a")).hasMessage("a.xml:1: a DOCTYPE is not allowed");
    }

    @Test
    void aNameThatTwoFilesHaveIsRefused() {
        assertThatThrownBy(() -> library("a.json", "{}", "a.xml", "<slice/>").load("a"))
                .hasMessage("the slice 'a' is in a.json and a.xml; keep one");
    }

    @Test
    void textInAnotherEncodingIsRefusedAtItsLine() {
        byte[] latin = "{\n\"entities\": {\"café\": {}}}".getBytes(StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> library().parse("a", Format.JSON, latin))
                .hasMessage("a.json:2: not valid UTF-8 text; save the file as UTF-8");
    }

    @Test
    void sizeAndNestingAreLimited() {
        assertThatThrownBy(() -> library().parse("a", Format.JSON, new byte[SliceLibrary.MAX_FILE_BYTES + 1]))
                .hasMessageStartingWith("a.json: a file takes at most 8388608 bytes");
        assertThatThrownBy(() -> library("a.json", "[".repeat(100_000)).load("a"))
                .hasMessage("a.json:1: values nest more than 64 deep");
        assertThatThrownBy(() -> library("a.xml", "<slice>".repeat(100_000)).load("a"))
                .hasMessage("a.xml:1: values nest more than 64 deep");
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedFileEitherLoadsOrIsRefusedCleanly(Format format) {
        SliceLibrary samples = SliceLibrary.beside(Parts.TYPES, BadFilesTest.class);
        byte[] whole = samples.load("json/cruiser").toBytes(format);
        Random random = new Random(1);
        for (int at = 0; at < whole.length - 1; at++) {
            byte[] cut = Arrays.copyOf(whole, at);
            assertThatThrownBy(() -> samples.parse("a", format, cut)).isInstanceOf(InvalidDataException.class);

            byte[] changed = whole.clone();
            changed[at] = (byte) random.nextInt();
            try {
                samples.parse("a", format, changed);
            } catch (InvalidDataException refused) {
                assertThat(refused.file()).isEqualTo("a" + format.extension());
            }
        }
    }

    static final class Sign extends Component {
        @Setting
        String text;
    }

    @Test
    void aChainOfParentsMayBeAsDeepAsATransformFollowsAndNoDeeper() {
        IntFunction<String> chain = depth -> IntStream.rangeClosed(1, depth)
                .mapToObj(n -> "<entity name='e" + n + "'><Transform parent='e" + (n - 1) + "'/></entity>")
                .collect(joining("", "<slice><entity name='e0'><Transform/></entity>", "</slice>"));

        assertThat(library("a.xml", chain.apply(64)).load("a").paths()).hasSize(65);
        assertThatThrownBy(() -> library("a.xml", chain.apply(65)).load("a"))
                .hasMessage("a.xml:1: e65/Transform.parent: gives it more than 64 ancestors");
    }
}
