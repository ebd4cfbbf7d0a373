package dev.replicheck.specs.entity;

import static dev.replicheck.specs.entity.Parts.instantiate;
import static dev.replicheck.specs.entity.Parts.library;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.ComponentTypes;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceInstance;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.specs.entity.Parts.Engine;
import dev.replicheck.specs.entity.Parts.Health;
import dev.replicheck.specs.entity.Parts.Turret;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("E6")
class FilesTest {
    private static final SliceLibrary SAMPLES = SliceLibrary.beside(Parts.TYPES, FilesTest.class);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"json, JSON", "xml, XML", "cbor, BINARY"})
    void theSampleOfEachFormatOpensAndIsWrittenBackByteForByte(String directory, Format format) throws IOException {
        Slice cruiser = SAMPLES.load(directory + "/cruiser");
        SliceInstance ship = instantiate(cruiser);

        assertThat(cruiser.paths()).containsExactly("hull", "left/mount", "left/barrel", "right/barrel");
        assertThat(ship.get("hull", Health.class).max).isEqualTo(400);
        assertThat(ship.get("hull", Engine.class).warmUp).isEqualTo(ofMillis(250));
        assertThat(ship.get("left/barrel", Turret.class).muzzle).isEqualTo(new Vec3(-1.5f, 0, 2));
        assertThat(ship.get("right/barrel", Turret.class).guards.id())
                .isEqualTo(ship.entity("hull").id());
        assertThat(cruiser.toBytes(format)).isEqualTo(sample(directory + "/cruiser" + format.extension()));
    }

    @Test
    void staticIdsAndFingerprintsNeverChangeBetweenBuilds() {
        Slice cruiser = SAMPLES.load("json/cruiser");

        assertThat(cruiser.staticId("hull")).hasToString("#a580cf7cfa20a640");
        assertThat(cruiser.fingerprint()).isEqualTo("c0eb60788e85a540");
    }

    @ParameterizedTest
    @CsvSource({"json/cruiser, JSON", "xml/cruiser, XML"})
    void filesAsEditorsSaveThemReadLikeCleanOnes(String name, Format format) throws IOException {
        String clean = new String(sample(name + format.extension()), StandardCharsets.UTF_8);
        List<byte[]> variants = List.of(
                ("\uFEFF" + clean).getBytes(StandardCharsets.UTF_8),
                ("\n\n" + clean.replace("\n", " \r\n\r\n")).getBytes(StandardCharsets.UTF_8),
                ("\uFEFF" + clean).getBytes(StandardCharsets.UTF_16LE));

        for (byte[] variant : variants) {
            assertThat(Parts.text(SAMPLES.parse(name, format, variant), format)).isEqualTo(clean);
        }
    }

    @Test
    void handWrittenFilesMayHaveCommentsAndTheirOwnStyle() {
        Slice json = library("a.json", """
                { // no format, and a trailing comma
                  "entities": {"hull": {"Health": {"max": 7.0, "regenerates": true,}}} }""").load("a");
        Slice xml = library("a.xml", """
                <slice><entity name="hull"><!-- an element or an attribute -->
                  <Health regenerates="true"><max> 7 </max></Health>
                </entity></slice>""").load("a");

        assertThat(instantiate(json).get("hull", Health.class).max).isEqualTo(7);
        assertThat(xml.fingerprint()).isEqualTo(json.fingerprint());
    }

    @ParameterizedTest
    @EnumSource
    @SuppressWarnings("UnusedVariable") // Settings are read by reflection.
    void convertersUpgradeOldFilesTheSameInEveryFormat(Format format) {
        @SavedAs("Motor")
        class FirstEngine extends Component {
            @Setting
            int power;

            @Setting
            int warmUp;
        }
        Slice old = SliceLibrary.ofTexts(ComponentTypes.of(FirstEngine.class), Map.of("tug.json", """
                {"entities": {"hull": {"Motor": {"power": 9, "warmUp": 1500, "preventOverride": ["power"]}}}}"""))
                .load("tug");

        Slice upgraded = SAMPLES.parse("tug", format, old.toBytes(format));

        assertThat(Parts.text(upgraded, Format.JSON)).contains("""
                        "Engine": {"version": 3, "thrust": 9, "warmUp": "1.5s", "preventOverride": ["thrust"]}""");
    }

    @Test
    void anOverrideIsUpgradedFromItsOwnVersion() {
        Slice fleet = library(
                        "tug.json", """
                        {"entities": {"hull": {"Engine": {"version": 3, "thrust": 2, "warmUp": "3s"}}}}""",
                        "fleet.json", """
                        {"instances": {"a": {"slice": "tug", "overrides": {"hull": {"Motor": {"power": 5}}}}}}""")
                .load("fleet");

        Engine engine = instantiate(fleet).get("a/hull", Engine.class);

        assertThat(engine.thrust).isEqualTo(5);
        assertThat(engine.warmUp).isEqualTo(ofSeconds(3));
    }

    @Test
    void onlyRegisteredTypesSaveAndLoad() {
        Entity entity = new Entity(new EntityId(1), "hull").add(new Health());
        byte[] saved = Slice.of(Parts.TYPES, "a", List.of(entity)).toBytes(Format.BINARY);
        ComponentTypes others = ComponentTypes.of(Turret.class);

        assertThatThrownBy(() -> SliceLibrary.inFolder(others, folder).parse("a", Format.BINARY, saved))
                .hasMessage("a.cbor: hull: unknown component 'Health'; expected one of Turret");
        assertThatThrownBy(() -> Slice.of(others, "a", List.of(entity)))
                .hasMessageEndingWith("Health is not a registered component type");
    }

    static final class Lamp extends Component {
        final String maker;

        @Setting
        int watts = 40;

        Lamp(String maker) {
            this.maker = maker;
        }
    }

    @Test
    void aFactoryCreatesComponentsWhoseConstructorsTakeArguments() {
        ComponentTypes types = ComponentTypes.of(Lamp.class).createdBy(type -> new Lamp("the editor"));
        Slice room = SliceLibrary.ofTexts(
                        types,
                        Map.of("room.xml", "<slice format='1'><entity name='lamp'><Lamp watts='60'/></entity></slice>"))
                .load("room");

        Lamp lamp = instantiate(room).get("lamp", Lamp.class);

        assertThat(lamp.maker).isEqualTo("the editor");
        assertThat(lamp.watts).isEqualTo(60);
    }

    @Test
    void aSaveReplacesTheFileInOneStep() throws IOException {
        Path file = folder.resolve("ship.xml");
        Files.writeString(file, "old");

        try (InputStream earlierReader = Files.newInputStream(file)) {
            SAMPLES.load("json/gun").save(file);
            assertThat(earlierReader).hasContent("old");
        }

        assertThat(SliceLibrary.inFolder(Parts.TYPES, folder).load("ship").paths())
                .contains("barrel");
        assertThat(folder.toFile().list()).containsExactly("ship.xml");
    }

    @Test
    void aFailedSaveLeavesNothingBehind() throws IOException {
        Files.createDirectories(folder.resolve("ship.json/in-the-way"));

        assertThatThrownBy(() -> SAMPLES.load("json/gun").save(folder.resolve("ship.json")))
                .hasMessageStartingWith("Cannot save ");
        assertThat(folder.toFile().list()).containsExactly("ship.json");
    }

    private static byte[] sample(String file) throws IOException {
        try (InputStream in = FilesTest.class.getResourceAsStream(file)) {
            return in.readAllBytes();
        }
    }
}
