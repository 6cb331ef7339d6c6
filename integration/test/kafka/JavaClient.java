import java.time.Duration;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.quota.*;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Kafka's own client. Its argument is the brokers. It takes commands as lines, and reports as lines that start with a name. */
public class JavaClient {
  static final Set<String> running = ConcurrentHashMap.newKeySet();

  public static void main(String[] args) throws Exception {
    for (var lines = new Scanner(System.in); lines.hasNextLine(); ) {
      String[] words = lines.nextLine().split(" ");
      switch (words[0]) {
        case "consume" -> new Thread(() -> consume(args[0], words[1], words[2], words[3], words[4])).start();
        case "stop" -> running.remove(words[1]);
        case "quota" -> limit(args[0], words[1], Double.parseDouble(words[2]));
        default -> throw new IllegalArgumentException(words[0]);
      }
    }
    System.exit(0);
  }

  static void consume(String brokers, String name, String group, String topic, String strategy) {
    Map<String, Object> config = Map.of(
        "bootstrap.servers", brokers, "group.id", group, "auto.offset.reset", "earliest",
        "heartbeat.interval.ms", 500, "auto.commit.interval.ms", 200, "fetch.max.wait.ms", 200,
        "partition.assignment.strategy", "org.apache.kafka.clients.consumer." + strategy);
    running.add(name);
    try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      for (int held = 0; running.contains(name); ) {
        try {
          for (var record : consumer.poll(Duration.ofMillis(200))) System.out.println(name + " value " + record.value());
        } catch (KafkaException error) {
          System.out.println(name + " error " + error);
        }
        if (held != (held = consumer.assignment().size())) System.out.println(name + " holds " + held);
      }
    }
    System.out.println(name + " stopped");
  }

  static void limit(String brokers, String clientId, double bytesPerSecond) throws Exception {
    try (var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", brokers))) {
      var entity = new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, clientId));
      var rate = new ClientQuotaAlteration.Op("producer_byte_rate", bytesPerSecond);
      admin.alterClientQuotas(List.of(new ClientQuotaAlteration(entity, List.of(rate)))).all().get();
    }
    System.out.println(clientId + " limited");
  }
}
