#include <stddef.h>

typedef struct maillon {
    int valeur;
    struct maillon *suivant;
} maillon;

maillon *retourner(maillon *tete) {
    maillon *precedent = NULL;
    while (tete != NULL) {
        maillon *reste = tete->suivant;
        tete->suivant = precedent;
        precedent = tete;
        tete = reste;
    }
    return precedent;
}
