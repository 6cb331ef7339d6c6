import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.kafka.core.*;
import org.springframework.kafka.listener.*;
import org.springframework.util.backoff.FixedBackOff;

/** Fails one record, which Spring Kafka then dead-letters in its default way. Arguments: broker, topic, group. */
public class SpringConsumer {
  public static void main(String[] args) throws Exception {
    Map<String, Object> config = Map.of("bootstrap.servers", args[0], "group.id", args[2], "auto.offset.reset", "earliest");
    var producers = new DefaultKafkaProducerFactory<>(config, new StringSerializer(), new StringSerializer());
    var consumers = new DefaultKafkaConsumerFactory<>(config, new StringDeserializer(), new StringDeserializer());
    var recoverer = new DeadLetterPublishingRecoverer(new KafkaTemplate<>(producers));
    var recovered = new CountDownLatch(1);

    var properties = new ContainerProperties(args[1]);
    properties.setMessageListener((MessageListener<String, String>) record -> {
      throw new IllegalStateException("card declined");
    });
    var container = new KafkaMessageListenerContainer<>(consumers, properties);
    container.setCommonErrorHandler(new DefaultErrorHandler((record, error) -> {
      recoverer.accept(record, error);
      recovered.countDown();
    }, new FixedBackOff(0, 0)));
    container.start();
    recovered.await();
    container.stop();
    System.exit(0);
  }
}
