// Looks up api.shop.test as musl and c-ares do: it takes a reply only if the socket says that the server sent
// it.
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

int main(int count, char** words) {
  static const char kQuestion[] = "\1\1\1\0\0\1\0\0\0\0\0\0\3api\4shop\4test\0\0\1\0\1";
  struct sockaddr_in server = {AF_INET, htons(53), {inet_addr(words[count - 1])}};
  const int line = socket(AF_INET, SOCK_DGRAM, 0);
  if (connect(line, (struct sockaddr*)&server, sizeof server) != 0) return 1;
  for (int way = 0; way < 2; ++way) {
    char reply[512];
    struct sockaddr_in sender = {0};
    struct iovec into = {reply, sizeof reply};
    struct msghdr message = {&sender, sizeof sender, &into, 1};
    send(line, kQuestion, sizeof kQuestion - 1, 0);
    const long size =
        way ? recvmsg(line, &message, 0)
            : recvfrom(line, reply, sizeof reply, 0, (struct sockaddr*)&sender, &message.msg_namelen);
    if (size <= 0 || memcmp(&sender, &server, sizeof server) != 0) return 2;
  }
  struct sockaddr_in own = {0};
  socklen_t size = sizeof own;
  return getsockname(line, (struct sockaddr*)&own, &size) != 0 || own.sin_family != AF_INET ? 3 : 0;
}
