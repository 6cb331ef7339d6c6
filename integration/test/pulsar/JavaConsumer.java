import java.util.concurrent.TimeUnit;
import org.apache.pulsar.client.api.*;

/** Fails a message through the Java client's retry topic until the client dead-letters it. Arguments: URL, topic, token. */
public class JavaConsumer {
  public static void main(String[] args) throws Exception {
    try (PulsarClient client = PulsarClient.builder().serviceUrl(args[0]).authentication(AuthenticationFactory.token(args[2])).build()) {
      Consumer<byte[]> consumer = client.newConsumer()
          .topic(args[1])
          .subscriptionName("billing")
          .subscriptionType(SubscriptionType.Shared)
          .enableRetry(true)
          .deadLetterPolicy(DeadLetterPolicy.builder().maxRedeliverCount(2).build())
          .subscribe();
      Producer<byte[]> producer = client.newProducer().topic(args[1]).create();
      System.out.println("id=" + producer.newMessage().key("k").property("tenant", "acme").value("from Java".getBytes()).send());
      for (int run = 1; run <= 3; run++) consumer.reconsumeLater(consumer.receive(), 1, TimeUnit.MILLISECONDS);
      consumer.close();
    }
  }
}
