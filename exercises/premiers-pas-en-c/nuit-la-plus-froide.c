#include <stdio.h>

int main(void) {
    int nuits, minimum, temperature, numero = 1;
    scanf("%d %d", &nuits, &minimum);
    for (int nuit = 2; nuit <= nuits; nuit++) {
        scanf("%d", &temperature);
        if (temperature < minimum) {
            minimum = temperature;
            numero = nuit;
        }
    }
    printf("Nuit %d : %d\n", numero, minimum);
    return 0;
}
